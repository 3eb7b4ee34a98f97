/* Parses the name of a .metric-db file. */
#pragma once

#include "model/profile.h"

struct metric_db_name {
    uint64_t rank; /* NO_NUMBER if the name has another form */
    uint64_t thread, process;
    const char *program, *node; /* interned */
};

/* Returns false unless the name is like "1.PROGRAM-RANK-THREAD-HOST-PID-N.metric-db". */
bool metric_db_name_parse(struct metric_db_name *fields, struct profile *profile, const char *path);

/* `is_multithreaded` is false if every rank has only thread 0, whose number is then left out. */
struct thread metric_db_name_to_thread(const struct metric_db_name *fields, const char *path,
                                       bool is_multithreaded);
