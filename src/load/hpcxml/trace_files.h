/* Finds the traces beside experiment.xml. Version 4.0 has trace.db. Earlier versions have a
 * .hpctrace file for each thread, unless hpcviewer has joined them into experiment.mt. */
#pragma once

#include "base/array.h"
#include "load/hpc_trace.h"
#include "load/hpcxml/metric_db_name.h"
#include "load/hpcxml/tables.h"

/* The thread that a track (one thread's records) belongs to. */
struct trace_owner {
    struct metric_db_name name; /* before 4.0 */
    uint32_t position;          /* in profile.db's table, since 4.0 */
};

/* A zeroed struct holds no trace. The tracks are in the order in which they were found. */
struct trace_files {
    struct hpc_trace trace;
    ARRAY(struct trace_owner) owners; /* by track */
};

/* Lists the tracks in the profile's directory, and returns whether they have any records. Damage
 * causes only a warning. */
bool trace_files_find(struct trace_files *files, struct profile *profile,
                      const struct tables *tables, bool has_profile_db);
void trace_files_free(struct trace_files *files);
