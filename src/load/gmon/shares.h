/* Sharing out a run's bins and basic blocks among the symbols that they touch. */
#pragma once

#include "load/gmon/run.h"
#include "model/cost_writer.h"

/* Like the kernel that sampled them, bins measure code in units of two bytes. */
enum { UNIT_BYTES = 2 };

struct share {
    const struct symbol *symbol; /* NULL if none was touched */
    uint64_t address;
    uint64_t units; /* from the address on; 0 for that byte alone */
    double count;
    uint32_t rate; /* counts per unit of the metric */
    uint32_t thread, metric;
    uint64_t coming; /* about the address of a later share, for fetching ahead */
};

/* Stops early, with the load failed, if the user wants that. */
void shares_each(const struct gmon_run *run, void (*take)(void *state, const struct share *share),
                 void *state);

/* Adds up neighbouring shares before it divides, so that 35 samples are 0.35 s to the last digit.
 * Set `costs` and leave the rest zero. */
struct meter {
    struct cost_writer *costs;
    struct share pending;
    uint32_t slot;
};

/* Charges a fraction of a share to a slot, as exclusive cost. */
void meter_add(struct meter *meter, uint32_t slot, const struct share *share, double fraction);
void meter_flush(struct meter *meter);
