/* Measures the vectorisation and the cache misses of a procedure's own code, without its
 * callees. */
#pragma once

#include "study/ledger.h"

/* The share of the procedure's exclusive cost that is on vector instructions, or NaN if unknown. */
double own_vector_share(const struct run *run, const struct ledger *ledger, uint32_t procedure);

struct miss_rate {
    double rate;             /* last-level cache misses per memory access, or NaN */
    bool is_per_instruction; /* the rate is per instruction, since accesses were not counted */
};

struct miss_rate own_miss_rate(const struct run *run, const struct ledger *ledger,
                               uint32_t procedure);
