/* Finds the thread that each trace belongs to. */
#pragma once

#include "load/hpcxml/profile_db.h"
#include "load/hpcxml/trace_files.h"

/* Both functions attach the traces to a profile. The profile's tree, and the threads that have
 * metric values, must already be loaded. */

/* For version 4.0, where a trace gives its thread's position in profile.db. */
void attach_traces_by_position(struct trace_files *files, struct profile *profile,
                               const struct profile_db *db);

/* For earlier versions, where a trace is matched by the rank and thread in its file's name. A trace
 * that matches no thread gets a new thread, whose metric values are unknown. */
void attach_traces_by_name(struct trace_files *files, struct profile *profile);
