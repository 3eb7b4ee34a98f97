/* Finds MPI's start and end where the stacks do not name them. */
#pragma once

#include "analysis/account.h"

/* MPI sleeps as it starts, and frame pointers break off inside it. Such time is start-up if it lies
 * in a worker's first or last period in MPI, with none of the program's work in between. */
void start_up_find(struct account *account);
