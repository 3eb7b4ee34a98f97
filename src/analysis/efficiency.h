/* How well a run uses its workers, and what more of them could bring. */
#pragma once

#include "analysis/account.h"

/* As the POP centre of excellence defines them. One that the profile cannot know is NaN. */
struct efficiency {
    double load_balance, communication, parallel;
    double cpu_use;
};

struct efficiency efficiency_of(const struct attribution *table);

/* The part of the run's length that more workers would divide: an average worker's share of the
 * computing that is divided among workers today. */
double efficiency_shared_work(const struct account *account);
