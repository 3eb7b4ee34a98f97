/* One profile as it is being looked at: with some frames hidden, for one thread or all. */
#pragma once

#include "base/progress.h"
#include "model/profile.h"

struct run {
    const struct profile *loaded;
    struct profile *reduced;       /* without the hidden frames, or NULL */
    const struct profile *profile; /* whichever of the two is looked at */
    const struct shape_methods *methods;
    const struct values *values;
    struct values thread_values;
    bool is_one_thread;

    /* By column; both sides hold the total. */
    double *stored_totals, *totals;
    /* Roots that are timed separately can lie inside each other. */
    bool roots_overlap;
    struct buckets lines; /* by node; made by run_lines */
};

/* The run takes over `reduced`. A thread of NO_ID is all of them. Close it even if this fails. */
bool run_open(struct run *run, const struct profile *loaded, struct profile *reduced,
              uint32_t thread, struct error *error);
void run_close(struct run *run);

/* Turns a row of stored values into shown ones. `merged`: it stands for several contexts. */
void run_evaluate(const struct run *run, double *row, bool merged);

/* Whether any exclusive value of the slot is not zero. */
bool run_has_own_cost(const struct run *run, uint32_t slot);

struct ids run_lines(struct run *run, uint32_t node);
