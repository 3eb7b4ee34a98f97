/* Finds the source line and the caller responsible for chosen items of the attribution table. */
#pragma once

#include "analysis/attribution.h"

struct hot_place {
    enum kind kind;     /* a line or a loop */
    struct place place; /* line 0 if the profile knows none */
    double cost;        /* over all selected threads, or a worker's excess over the mean */
};

/* Returns the costliest line of the filter's procedure, or a loop if no line stands out. Given a
 * worker, it returns the place where that worker is furthest above the mean. */
struct hot_place places_hottest(const struct attribution *table, struct item_filter filter,
                                uint32_t worker);

/* Returns the user's line whose library calls have the most cost that passes the filter. */
struct place places_top_site(const struct attribution *table, struct item_filter filter);

/* Returns the costliest caller of the filter's procedure in the user's code, or NO_PROCEDURE.
 * Sets `share` to that caller's fraction of the cost that passes the filter. */
uint32_t places_top_caller(const struct attribution *table, struct item_filter filter,
                           double *share);
