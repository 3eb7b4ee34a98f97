/* What a procedure's own instructions do on the machine. */
#pragma once

#include "study/ledger.h"

/* The share of its own cost that is on vector instructions, or NaN if the profile cannot tell. */
double own_vector_share(const struct run *run, const struct ledger *ledger, uint32_t procedure);

struct miss_rate {
    double rate;             /* of misses in the last cache, or NaN */
    bool is_per_instruction; /* since its accesses to memory were not counted */
};

struct miss_rate own_miss_rate(const struct run *run, const struct ledger *ledger,
                               uint32_t procedure);
