/* What the name of a .metric-db file tells. */
#pragma once

#include "model/profile.h"

struct metric_db_name {
    uint64_t rank; /* NO_NUMBER if the name tells nothing */
    uint64_t thread, process;
    const char *program, *node; /* interned */
};

/* False unless it is like "1.PROGRAM-RANK-THREAD-HOST-PID-N.metric-db". */
bool metric_db_name_read(struct metric_db_name *fields, struct profile *profile, const char *path);

/* Where no rank has more than its thread 0, that number is left out. */
struct thread metric_db_name_identify(const struct metric_db_name *fields, const char *path,
                                      bool has_threads);
