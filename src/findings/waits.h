/* The places where workers wait most, each with its cost on every worker. */
#pragma once

#include "base/array.h"
#include "findings/inquiry.h"

struct waiting {
    struct account account;
    double *costs; /* by lane */
};

typedef ARRAY(struct waiting) wait_list;

wait_list waits_of(const struct survey *survey);
void waits_free(wait_list *waits);

/* The wait that is longer on the others than on this lane by most, or NULL if that is less than
 * `least`. */
const struct waiting *waits_for_lane(const struct survey *survey, const wait_list *waits,
                                     uint32_t lane, double least);
/* The wait that levels these costs: long where they are small. Or NULL. */
const struct waiting *waits_mirroring(const struct survey *survey, const wait_list *waits,
                                      const double *costs);

/* "The others wait for it in MPI_Allreduce at heat.c:54" */
const char *waits_word(struct inquiry *inquiry, const struct account *wait);
