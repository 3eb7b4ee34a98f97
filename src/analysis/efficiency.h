/* How well a run uses its workers, and what more workers could gain. */
#pragma once

#include "analysis/account.h"

/* The efficiency metrics of POP (Performance Optimisation and Productivity); NaN if unknown. */
struct efficiency {
    double load_balance, communication, parallel;
    double cpu_use; /* the busiest worker's CPU time over the elapsed time */
};

struct efficiency efficiency_measure(const struct attribution *table);

/* Returns the part of the run's length that more workers would shorten: an average worker's share
 * of the computing that is already parallel. */
double efficiency_parallel_work(const struct account *account);
