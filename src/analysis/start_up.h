/* Finds the time in MPI_Init and MPI_Finalize where the stacks lack those frames. */
#pragma once

#include "analysis/account.h"

/* MPI sleeps as it starts, and frame-pointer unwinding fails inside it. Such time counts as
 * start-up if it is in a worker's first or last period in MPI, with no user work in between. */
void start_up_find(struct account *account);
