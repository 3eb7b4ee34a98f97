/* Which thread each trace belongs to. */
#pragma once

#include "load/hpcxml/profile_db.h"
#include "load/hpcxml/trace_files.h"

/* Both give the profile, which has its tree and the threads with values, its times. */

void trace_threads_by_position(struct trace_files *files, struct profile *profile,
                               const struct profile_db *db);

/* A trace without such a thread becomes a thread too, whose values are unknown. */
void trace_threads_by_name(struct trace_files *files, struct profile *profile);
