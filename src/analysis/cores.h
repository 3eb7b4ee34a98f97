/* How much of the unrecorded time a worker was ready to run, but had no core. */
#pragma once

#include "analysis/account.h"

/* From the records of context switches, which tell it exactly. */
void cores_take_switches(struct account *account);

/* From the numbers of the CPUs, where workers ran on fewer of them than there are workers. */
void cores_take_shared(struct account *account);
