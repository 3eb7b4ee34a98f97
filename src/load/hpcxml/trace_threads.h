/* Which thread each trace belongs to. */
#pragma once

#include "load/hpcxml/profile_db.h"
#include "load/hpcxml/trace_files.h"

/* Both functions attach the traces to a profile. Its tree, and the threads that have metric values,
 * must already be loaded. */

void trace_threads_by_position(struct trace_files *files, struct profile *profile,
                               const struct profile_db *db);

/* A trace that matches no existing thread becomes a new thread, whose other values are unknown. */
void trace_threads_by_name(struct trace_files *files, struct profile *profile);
