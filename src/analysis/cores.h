/* Finds the unrecorded time in which a worker was ready to run, but had no core. */
#pragma once

#include "analysis/account.h"

/* Reads that time from the records of context switches, and sets the account's `sleep_time`. */
void cores_from_switches(struct account *account);

/* Sets `shared_cpus` from the samples' CPUs. In CPU time without switches, estimates that time. */
void cores_from_sharing(struct account *account);
