/* Divides the samples of each bin among the symbols that it overlaps. Each part is a "share". A
 * basic block's count is one share. */
#pragma once

#include "load/gmon/run.h"
#include "model/cost_writer.h"

/* The kernel samples addresses in units of two bytes, so bins are measured in those. */
enum { UNIT_BYTES = 2 };

struct share {
    const struct symbol *symbol; /* NULL if the share lies in none */
    uint64_t address;
    uint64_t units; /* its length in units of UNIT_BYTES; 0 means the single byte at `address` */
    double count;   /* of samples, or of entries into a basic block */
    uint32_t rate;  /* counts per unit of the metric */
    uint32_t thread, metric;
    uint64_t prefetch_address; /* roughly the address of a later share, for prefetching */
};

/* Calls `visit` for each share. Returns early if the user stops the load, which then fails. */
void shares_each(const struct gmon_run *run, void (*visit)(void *state, const struct share *share),
                 void *state);

/* Adds up consecutive shares before dividing by the rate, so that 35 samples are exactly 0.35 s.
 * Set `costs` and leave the rest zero. */
struct share_sum {
    struct cost_writer *costs;
    struct share pending;
    uint32_t slot;
};

/* Charges a fraction of a share to a slot, as exclusive cost. */
void share_sum_add(struct share_sum *sum, uint32_t slot, const struct share *share,
                   double fraction);
/* Writes the pending cost. Call this after the last share. */
void share_sum_flush(struct share_sum *sum);
