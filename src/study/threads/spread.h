/* How a row's cost is spread over the lanes: the workers, ranks, nodes or threads. */
#pragma once

#include "study/study.h"

struct spread {
    size_t count;
    double *values; /* by lane; 0 if the lane lacks the row, NaN if a formula has no value */
    double minimum, mean, maximum; /* of the known values, or NaN */
    uint32_t min_lane, max_lane;   /* the first lane with the minimum, and with the maximum */
};

/* The values of some neighbouring lanes, for one column of a plot. */
struct spread_band {
    uint32_t first, count;
    double minimum, maximum;
    uint32_t min_lane, max_lane;
};

/* Measures the inclusive and exclusive spread of a metric. A part of NULL means the total. Free the
 * spreads even if reading failed, which sets the study's error. */
void spread_measure(struct study *study, const struct part *part, uint32_t metric,
                    struct spread spreads[SIDE_COUNT]);
void spread_free(struct spread spreads[SIDE_COUNT]);

/* Divides the lanes into `bands` groups, and returns group number `band`. There must be at least as
 * many lanes as groups. */
struct spread_band spread_band(const struct spread *spread, size_t band, size_t bands);
/* Returns the number of the band that contains a lane. */
size_t spread_band_of_lane(const struct spread *spread, uint32_t lane, size_t bands);

/* Whether the profile stores a mean and a maximum over its workers instead of their own values. */
bool spread_is_stored(const struct study *study, uint32_t metric);

/* Min, mean, max and imbalance are four consecutive metrics of the study. */
enum { SPREAD_METRICS = 4 };
/* Describes the metric's min, mean, max or imbalance, for a `position` from 0 to 3. */
struct metric_info spread_info(uint32_t metric, size_t position);
struct metric_info spread_imbalance_info(uint32_t metric);
/* Adds the metric's min, mean, max and imbalance, and sets the study's `first_spread_metric`. */
void spread_add_metrics(struct study *study, uint32_t metric);

/* Sets a row's min, mean, max and imbalance in `values`. `part` is NULL both for the total and for
 * a row that this run lacks; `is_total` tells them apart. */
void spread_fill_columns(struct study *study, const struct part *part, bool is_total,
                         double *values);
