#include "study/compare/noise.h"

#include "classify/events.h"
#include "model/unit.h"
#include "model/values.h"

/* A profile whose samples have individual weights states no period, but its smallest cost is about
 * one sample. If all costs are large, or a range of time has split samples, a typical period is
 * assumed. Only times and cycles have a typical period, so this returns 0 for other metrics. */
static double guess_period(const struct profile *profile, uint32_t metric, bool has_whole_samples)
{
    const double typical_nanoseconds = 5e6;
    const double typical_cycles = 1e7;
    const struct metric *definition = &profile->metrics.items[metric];
    struct unit unit = unit_parse(definition->unit);
    double period =
        unit.dimension == DIMENSION_TIME ? typical_nanoseconds / unit.size : typical_cycles;
    enum event_meaning meaning = event_meaning(definition);
    if (meaning != MEANS_CPU_TIME && meaning != MEANS_WALL_TIME && meaning != MEANS_CYCLES)
        return 0;
    for (uint32_t slot = 0; has_whole_samples && slot < profile->values.ranges.count; slot++) {
        double cost = values_get(&profile->values, slot, column_index(metric, EXCLUSIVE));
        period = cost > 0 ? fmin(period, cost) : period;
    }
    return period;
}

double noise_period(const struct run *run, uint32_t metric)
{
    const struct profile *profile = run->cut;
    if (metric >= profile->metrics.count)
        return 0;
    const struct metric *definition = &profile->metrics.items[metric];
    if (definition->period > 0 || !definition->is_sampled)
        return definition->period;
    return guess_period(profile, metric, profile == run->loaded);
}
