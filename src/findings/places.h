/* Where in the source, and for which caller, the cost of some of the table's items arises. */
#pragma once

#include "analysis/attribution.h"

struct hot_place {
    enum kind kind;     /* a line or a loop */
    struct place place; /* line 0 if the profile knows none */
    double cost;        /* of all selected threads */
};

/* The costliest line of the filter's procedure; or a loop, if no line stands out. With a worker,
 * the one at which that is furthest above the mean. */
struct hot_place places_hottest(const struct attribution *table, struct item_filter filter,
                                uint32_t worker);

/* The line from which most of the cost is called. */
struct place places_main_site(const struct attribution *table, struct item_filter filter);

/* The user's procedure that calls the filter's for most of the cost, and its share of that cost. */
uint32_t places_main_caller(const struct attribution *table, struct item_filter filter,
                            double *share);
