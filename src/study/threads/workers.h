/* Which threads take part in the program's work, and which only help. */
#pragma once

#include "study/ledger.h"

struct worker_role {
    bool is_worker;  /* does the program's work, alone or together with its `lead` */
    bool is_main;    /* the first thread of its process, which runs main */
    bool is_in_team; /* in an OpenMP team, or in another pool that runs parallel loops */
    uint32_t group;  /* an index from 0, shared by the threads of one rank, file or process */
    /* The thread that represents this thread's worker. That is the thread itself, except that in a
     * profile with times, a duplicate (thread.h) joins the main worker of its group. */
    uint32_t lead;
};

/* Whether workers_find needs a ledger. It needs none if there is only one thread, or if each
 * thread is a rank of its own. */
bool workers_need_ledger(const struct profile *profile);
/* Returns a new array with each thread's role. `ledger` is NULL if none is needed. */
struct worker_role *workers_find(const struct profile *profile, const struct ledger *ledger);
