/* Computes a profile's values for a range of time. */
#pragma once

#include "model/profile.h"

/* Which costs to compute. The profile's tree must be complete. For a trace on disk,
 * time_reader.scan must have run with `thorough` set. */
struct time_query {
    const struct profile *profile;
    struct time_range range;
    uint32_t first_metric; /* the number that the first metric with times gets in the result */
    bool with_untimed;     /* include the metrics that are known only for the whole run */
};

/* Returns a zeroed table with room for all of the profile's slots. */
struct own_costs own_costs_new(const struct profile *profile);
void own_costs_free(struct own_costs *costs);

/* Adds to `costs` what the threads from `first` to `end` - 1 spent in the query's range. */
bool time_costs_add(const struct time_query *query, uint32_t first, uint32_t end,
                    struct own_costs *costs, const struct progress *progress, struct error *error);

/* Computes inclusive and exclusive values from the costs, puts them into an empty table, and frees
 * the costs. */
void time_values_put(const struct time_query *query, struct own_costs *costs,
                     struct values *values);

/* Converts an amount to the unit of its metric: nanoseconds become seconds, and counts stay. */
static inline double time_amount_to_value(const struct times *times, size_t channel, double amount)
{
    bool is_counted =
        times->first_count_metric && channel >= CHANNEL_FIRST_METRIC + times->first_count_metric;
    return channel == CHANNEL_CALLS || times->are_samples || is_counted
               ? amount
               : amount / NANOSECONDS_PER_SECOND;
}
