#include "transform/cut_time.h"

#include "base/array.h"
#include "model/flows.h"
#include "model/time/time_threads.h"
#include "model/time/time_values.h"
#include "model/values.h"

static const struct metric trace_time = {
    "trace time", "seconds", .description = "from each record of the trace to the next"};

static struct profile *append_metrics(struct profile *profile, const metric_list *metrics)
{
    array_each (metric, metrics)
        array_push(&profile->metrics, *metric);
    return profile;
}

/* Fills the profile with the costs that the query selects, and returns it. On failure, frees it and
 * returns NULL. */
static struct profile *fill_values(struct profile *profile, struct time_query query,
                                   const struct progress *const *progress, struct error *error)
{
    const struct profile *loaded = query.profile;
    struct own_costs costs = own_costs_new(loaded);
    if (!time_costs_add(&query, 0, loaded->threads.count, &costs, *progress, error)) {
        own_costs_free(&costs);
        profile_free(profile);
        return NULL;
    }
    time_values_put(&query, &costs, &profile->values);
    if (query.first_metric)
        values_add(&profile->values, &loaded->values);
    if (loaded->threads.reader)
        profile->threads =
            time_threads_open(query, query.first_metric ? &loaded->threads : NULL, progress);
    profile_finish(profile);
    return profile;
}

struct profile *cut_time(const struct profile *loaded, struct time_range range,
                         const struct progress *const *progress, struct error *error)
{
    struct profile *profile = profile_new_sharing_tree(loaded);
    profile->range = range;
    if (loaded->times.is_separate_metric)
        profile->default_metric = profile_add_metric(profile, trace_time);
    else
        append_metrics(profile, &loaded->metrics);
    if (loaded->times.first_untimed_metric)
        profile->metrics.count = loaded->times.first_untimed_metric;
    return fill_values(profile, (struct time_query){loaded, .range = range}, progress, error);
}

struct profile *cut_whole_trace(const struct profile *loaded,
                                const struct progress *const *progress, struct error *error)
{
    struct profile *profile = append_metrics(profile_new_sharing_tree(loaded), &loaded->metrics);
    array_push(&profile->metrics, trace_time);
    return fill_values(
        profile,
        (struct time_query){loaded, ALL_TIME, .first_metric = (uint32_t)loaded->metrics.count},
        progress, error);
}

struct profile *cut_apply_hiding(const struct profile *cut, const struct profile *reduced)
{
    struct profile *profile = append_metrics(profile_new_sharing_tree(reduced), &cut->metrics);
    profile->default_metric = cut->default_metric;
    flows_apply(reduced->flows, cut, profile);
    profile_finish(profile);
    return profile;
}
