#include "load/caliper/attribute.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "model/unit.h"

#include <string.h>

/* The end of the names of attributes that hold a statistic of the time over the ranks. */
#define TIME_PER_RANK "#inclusive#sum#time.duration"

static const struct {
    const char *name;
    enum place_role role;
} roles[] = {
    {"source.function#callpath.address", PLACE_CALL_PATH},
    {"cupti.kernel.name", PLACE_KERNEL},
    {"rocm.kernel.name", PLACE_KERNEL},
    {"cupti.activity.kind", PLACE_GPU_ACTIVITY},
    {"rocm.activity", PLACE_GPU_ACTIVITY},
    {"source.function#cali.sampler.pc", PLACE_SAMPLED_FUNCTION},
    {"sourceloc#cali.sampler.pc", PLACE_SAMPLED_LINE},
    {"mpi.rank", PLACE_RANK},
    {"spot.channel", PLACE_CHANNEL},
};

static const struct {
    const char *name;
    enum activity activity;
} hints[] = {
    {"mpi.function", ACTIVITY_COMMUNICATION}, {"cupti.runtimeAPI", ACTIVITY_GPU},
    {"cupti.driverAPI", ACTIVITY_GPU},        {"rocm.api", ACTIVITY_GPU},
    {"omp.sync", ACTIVITY_THREADING},
};

/* When Caliper aggregates an attribute, it puts an operator and "#" before the name, as in
 * "sum#time.duration". The name without operators is called the base here. These bases give the
 * time, the number of samples and the call count; some are costs only after an operator. */
static const struct base {
    const char *name, *metric_name;
    enum cost_kind cost;
    bool needs_operator, is_inclusive;
} bases[] = {
    {"time.duration", "time", .cost = COST_TIME},
    {"time.duration.ns", "time", .cost = COST_TIME},
    {"time.inclusive.duration", "time", COST_TIME, .needs_operator = true, .is_inclusive = true},
    {"time.inclusive.duration.ns", "time", COST_TIME, .needs_operator = true, .is_inclusive = true},
    {"scount", "time", .cost = COST_TIME},
    {"count", "count", .cost = COST_OTHER},
    {"region.count", "", .cost = COST_CALLS},
    {"rc.count", "", COST_CALLS, .needs_operator = true},
};

/* Each row has an attribute's name, and the metric's name for when the attribute has no alias. */
static const char *const statistics[][2] = {
    {"min" TIME_PER_RANK, "Min time/rank"},
    {"max" TIME_PER_RANK, "Max time/rank"},
    {"avg" TIME_PER_RANK, "Avg time/rank"},
};

/* Skips prefixes such as "sum#" and "scale#", whose results can still be added up, and notes
 * whether they make the value inclusive or scaled. Returns the rest of the name, which is the
 * measured attribute unless it contains another "#". */
static const char *skip_operators(struct attribute *attribute, bool *is_scaled)
{
    for (const char *at = attribute->name;;) {
        if (scan_literal(&at, "iscale#")) {
            attribute->side = INCLUSIVE;
            *is_scaled = true;
        } else if (scan_literal(&at, "inclusive#")) {
            attribute->side = INCLUSIVE;
        } else if (scan_literal(&at, "scale#")) {
            *is_scaled = true;
        } else if (!scan_literal(&at, "sum#")) {
            return at;
        }
    }
}

static void apply_base(struct attribute *attribute, const struct base *base)
{
    attribute->cost = base->cost;
    attribute->metric_name = base->metric_name;
    if (base->is_inclusive)
        attribute->side = INCLUSIVE;
}

/* Supplies the unit that Caliper drops when it aggregates a duration. Scaled durations are in
 * seconds. */
static void infer_unit(struct attribute *attribute, const char *base, bool is_scaled)
{
    bool is_time = attribute->cost == COST_TIME || attribute->cost == COST_STATISTIC;
    bool is_from_gpu = starts_with(base, "cupti.") || starts_with(base, "rocm.");
    bool has_time_unit = unit_parse(attribute->unit).dimension == DIMENSION_TIME;
    bool is_duration = ends_with(base, ".duration") || ends_with(base, ".duration.ns");
    bool needs_unit = is_time ? !has_time_unit : is_duration && !attribute->unit;
    if (!needs_unit)
        return;
    bool in_nanoseconds = !is_scaled && (is_from_gpu || ends_with(base, ".ns"));
    attribute->unit = in_nanoseconds ? "nanoseconds" : "seconds";
    attribute->lacks_unit =
        attribute->cost == COST_TIME && !is_scaled && ends_with(base, ".duration");
}

static void interpret_cost(struct attribute *attribute)
{
    bool is_scaled = false;
    const char *base = skip_operators(attribute, &is_scaled);
    bool has_operators = base > attribute->name;
    if (has_operators && *base && !strchr(base, '#')) {
        attribute->cost = COST_OTHER;
        attribute->metric_name = base;
    }
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        if (strcmp(base, bases[i].name) == 0 && (has_operators || !bases[i].needs_operator))
            apply_base(attribute, &bases[i]);
    for (size_t i = 0; i < COUNT_OF(statistics); i++)
        if (strcmp(attribute->name, statistics[i][0]) == 0) {
            attribute->cost = COST_STATISTIC;
            attribute->metric_name = attribute->alias ? attribute->alias : statistics[i][1];
        }
    infer_unit(attribute, base, is_scaled);
    attribute->is_sampled = strcmp(base, "scount") == 0;
}

void attribute_interpret(struct attribute *attribute)
{
    attribute->role = attribute->properties & PROPERTY_NESTED ? PLACE_REGION : PLACE_NONE;
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (strcmp(attribute->name, roles[i].name) == 0)
            attribute->role = roles[i].role;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strcmp(attribute->name, hints[i].name) == 0)
            attribute->hint = hints[i].activity;
    attribute->counts_ranks = strcmp(attribute->name, "avg.count" TIME_PER_RANK) == 0;
    attribute->side = EXCLUSIVE;
    attribute->metric = NO_ID;
    if (attribute->is_numeric && !(attribute->properties & PROPERTY_HIDDEN))
        interpret_cost(attribute);
}
