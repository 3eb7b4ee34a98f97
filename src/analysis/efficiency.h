/* How well a run uses its workers, and what more workers could gain. */
#pragma once

#include "analysis/account.h"

/* The efficiencies that the POP centre of excellence defines. An unknown one is NaN. */
struct efficiency {
    double load_balance, communication, parallel;
    double cpu_use;
};

struct efficiency efficiency_of(const struct attribution *table);

/* Returns the part of the run's length that more workers would shorten: an average worker's share
 * of the computing that is already parallel. */
double efficiency_shared_work(const struct account *account);
