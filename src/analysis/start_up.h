/* Finds the time in MPI_Init and MPI_Finalize where the stacks lack those frames. */
#pragma once

#include "analysis/account.h"

/* MPI sleeps as it starts, and frame-pointer unwinding fails inside it. This moves such time
 * to ITEM_START_UP if it is in a worker's first or last stretch of MPI without real user work. */
void start_up_find(struct account *account);
