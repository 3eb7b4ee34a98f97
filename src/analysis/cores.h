/* Finds the unrecorded time in which a worker was ready to run, but had no core. */
#pragma once

#include "analysis/account.h"

/* Uses the records of context switches, which give that time exactly. */
void cores_from_switches(struct account *account);

/* Estimates that time from the CPU of each sample, where workers ran on too few CPUs. */
void cores_from_sharing(struct account *account);
