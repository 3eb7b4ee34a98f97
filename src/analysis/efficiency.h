/* How well a run uses its workers, and what more workers could gain. */
#pragma once

#include "analysis/account.h"

/* The efficiency metrics of POP (Performance Optimisation and Productivity); NaN if unknown. */
struct efficiency {
    double load_balance;  /* the workers' mean useful time over the largest useful time */
    double communication; /* the largest useful time over the largest total */
    double parallel;      /* the product of those two, and of `cpu_use` if that is known */
    double cpu_use;       /* the busiest worker's CPU time over the elapsed time */
};

struct efficiency efficiency_measure(const struct attribution *table);

/* Returns how much of the run's length more workers would shorten, in the metric's unit. That is an
 * average worker's cost in the computing that is already parallel. */
double efficiency_parallel_work(const struct account *account);
