/* What starting and ending MPI cost, which does not grow with the work. Where stacks break inside
 * the library they do not show it, and only the time of a sample can rule it out. */
#pragma once

#include "findings/inquiry.h"

/* Of an average worker. */
struct start_up {
    double seen;     /* below MPI_Init, MPI_Finalize and their like */
    double possible; /* without a stack that tells */
};

/* The part of an activity. `explained` is its waiting that another finding has told. */
struct start_up start_up_of(const struct inquiry *inquiry, enum activity activity,
                            double explained);
