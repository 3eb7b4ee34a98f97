#include "load/caliper/attribute.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"

#include <string.h>

#define TIME_PER_RANK "#inclusive#sum#time.duration"

static const struct {
    const char *name;
    enum place_part part;
} parts[] = {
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

/* All but the last are costs even without an operator. */
static const struct {
    const char *base, *metric_name;
    enum cost_kind cost;
} bases[] = {
    {"time.duration", "time", COST_TIME}, {"time.duration.ns", "time", COST_TIME},
    {"scount", "time", COST_TIME},        {"count", "count", COST_OTHER},
    {"region.count", "", COST_CALLS},     {"rc.count", "", COST_CALLS},
};

static const char *const statistics[][2] = {
    {"min" TIME_PER_RANK, "Min time/rank"},
    {"max" TIME_PER_RANK, "Max time/rank"},
    {"avg" TIME_PER_RANK, "Avg time/rank"},
};

/* Passes the operators that keep a sum a sum. What is left is the base, if it holds no "#". */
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

static void interpret_cost(struct attribute *attribute)
{
    bool is_scaled = false;
    const char *base = skip_operators(attribute, &is_scaled);
    bool has_operators = base > attribute->name;
    if (has_operators && *base && !strchr(base, '#')) {
        attribute->cost = COST_OTHER;
        attribute->metric_name = base;
    }
    for (size_t i = 0; i < COUNT_OF(bases) - !has_operators; i++)
        if (strcmp(base, bases[i].base) == 0) {
            attribute->cost = bases[i].cost;
            attribute->metric_name = bases[i].metric_name;
        }
    for (size_t i = 0; i < COUNT_OF(statistics); i++)
        if (strcmp(attribute->name, statistics[i][0]) == 0) {
            attribute->cost = COST_STATISTIC;
            attribute->metric_name = attribute->alias ? attribute->alias : statistics[i][1];
        }
    if (attribute->cost == COST_TIME || attribute->cost == COST_STATISTIC)
        attribute->unit = "seconds";
    if (strcmp(base, "time.duration.ns") == 0 && !is_scaled)
        attribute->divisor = 1e9;
    attribute->is_sampled = strcmp(base, "scount") == 0;
}

void attribute_interpret(struct attribute *attribute)
{
    attribute->part = attribute->properties & PROPERTY_NESTED ? PLACE_REGION : PLACE_PARTS;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strcmp(attribute->name, parts[i].name) == 0)
            attribute->part = parts[i].part;
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strcmp(attribute->name, hints[i].name) == 0)
            attribute->hint = hints[i].activity;
    attribute->counts_ranks = strcmp(attribute->name, "avg.count" TIME_PER_RANK) == 0;
    attribute->side = EXCLUSIVE;
    attribute->divisor = 1;
    attribute->metric = NO_ID;
    if (attribute->is_numeric && !(attribute->properties & PROPERTY_HIDDEN))
        interpret_cost(attribute);
}
