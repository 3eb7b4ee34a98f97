/* The values of a range of time, on the profile's own slots. */
#pragma once

#include "model/profile.h"

/* The profile is finished, and its times have been scanned thoroughly. */
struct time_query {
    const struct profile *profile;
    struct time_range range;
    uint32_t first_metric; /* the one that gets the first metric that has times */
    bool with_undated;     /* also the metrics that are known only for the whole run */
};

/* Zeroed, for the profile's slots. */
struct own_costs own_costs_for(const struct profile *profile);
void own_costs_free(struct own_costs *costs);

/* Adds the costs of the threads from `first` up to `end`. */
bool time_costs_add(const struct time_query *query, uint32_t first, uint32_t end,
                    struct own_costs *costs, const struct progress *progress, struct error *error);

/* Sums the costs upward into an empty table, and frees them. */
void time_values_put(const struct time_query *query, struct own_costs *costs,
                     struct values *values);

/* What a whole amount of a channel is as a value. */
static inline double time_value_of(const struct times *times, size_t channel, double amount)
{
    bool is_counted = times->first_counted && channel >= OWN_FIRST_METRIC + times->first_counted;
    return channel == OWN_CALLS || times->are_samples || is_counted ? amount : amount / NANOSECONDS;
}
