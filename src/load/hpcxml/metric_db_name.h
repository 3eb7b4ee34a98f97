/* Parses the name of a .metric-db or .hpctrace file, which tells whose values it holds. */
#pragma once

#include "model/profile.h"

struct metric_db_name {
    uint64_t rank;              /* NO_NUMBER if the name has another form */
    uint64_t thread, process;   /* `process` is known only if `node` is */
    const char *program, *node; /* owned by the profile, or NULL */
};

/* Parses a name like "1.PROGRAM-RANK-THREAD-HOST-PID-N.metric-db", where "1." is optional. Returns
 * false if it finds no rank and thread; the caller then sets `rank` to NO_NUMBER. */
bool metric_db_name_parse(struct metric_db_name *fields, struct profile *profile, const char *path);

/* `is_multithreaded` is false if every rank has only thread 0, whose number is then left out. */
struct thread metric_db_name_to_thread(const struct metric_db_name *fields, const char *path,
                                       bool is_multithreaded);
