/* The traces beside experiment.xml: the trace.db of version 4.0, or before that a .hpctrace file
 * for each thread, or all of those joined in the experiment.mt that hpcviewer leaves in their
 * place. */
#pragma once

#include "base/array.h"
#include "load/hpc_trace.h"
#include "load/hpcxml/metric_db_name.h"
#include "load/hpcxml/tables.h"

/* Whose a track is. */
struct trace_owner {
    struct metric_db_name name; /* before 4.0 */
    uint32_t position;          /* in profile.db's table, since 4.0 */
};

/* A zeroed one holds no trace. The tracks are in the order in which they were found. */
struct trace_files {
    struct hpc_trace trace;
    ARRAY(struct trace_owner) owners;
};

/* Whether the profile's directory holds any records. What is wrong with them is only a warning. */
bool trace_files_find(struct trace_files *files, struct profile *profile,
                      const struct tables *tables, bool has_profile_db);
void trace_files_free(struct trace_files *files);
