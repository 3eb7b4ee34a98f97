/* Which threads take part in the program's work, and which only help. */
#pragma once

#include "study/ledger.h"

struct worker_role {
    bool is_worker;
    bool is_main;    /* the first of its process: it runs main */
    bool is_in_team; /* of OpenMP, or of another pool that runs parallel loops */
    uint32_t group;  /* its rank, or else its process, counted from 0 */
    /* The thread that stands for its worker: itself, or the main thread that it takes turns with.
     */
    uint32_t lead;
};

/* A new table by thread. Whether it needs a ledger: where each thread is a rank, none is read. */
bool workers_need_ledger(const struct profile *profile);
struct worker_role *workers_find(const struct profile *profile, const struct ledger *ledger);
