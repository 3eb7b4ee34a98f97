#include "load/hpcdb/db_formulas.h"

#include "base/memory.h"
#include "base/scan.h"
#include "model/expr.h"
#include "model/values.h"

#include <string.h>

static const struct {
    const char *name, *description, *formula, *unit;
} gpu_ratios[] = {
    {"GKER:STMEM (B)", "static memory, per launch", "${GKER:STMEM_ACUMU (B)} / ${GKER:COUNT}",
     NULL},
    {"GKER:DYMEM (B)", "dynamic memory, per launch", "${GKER:DYMEM_ACUMU (B)} / ${GKER:COUNT}",
     NULL},
    {"GKER:LMEM (B)", "local memory, per launch", "${GKER:LMEM_ACUMU (B)} / ${GKER:COUNT}", NULL},
    {"GKER:FGP_ACT", "active warps or wavefronts, per launch",
     "${GKER:FGP_ACT_ACUMU} / ${GKER:COUNT}", NULL},
    {"GKER:FGP_MAX", "possible warps or wavefronts, per launch",
     "${GKER:FGP_MAX_ACUMU} / ${GKER:COUNT}", NULL},
    {"GKER:THR_REG", "registers of a thread, per launch", "${GKER:THR_REG_ACUMU} / ${GKER:COUNT}",
     NULL},
    {"GKER:BLK_THR", "threads of a block, per launch", "${GKER:BLK_THR_ACUMU} / ${GKER:COUNT}",
     NULL},
    {"GKER:BLKS", "blocks, per launch", "${GKER:BLKS_ACUMU} / ${GKER:COUNT}", NULL},
    {"GKER:BLK_SM (B)", "local memory of a block, per launch",
     "${GKER:BLK_SM_ACUMU} / ${GKER:COUNT}", NULL},
    {"GKER:OCC_THR", "theoretical occupancy", "100 * ${GKER:FGP_ACT_ACUMU} / ${GKER:FGP_MAX_ACUMU}",
     "%"},
    {"GSAMP:UTIL", "PC samples taken, of those expected",
     "min(100, 100 * ${GSAMP:TOT} / ${GSAMP:EXP})", "%"},
    {"GINS:LAT_THR", "threads needed to cover latency", "1 + ${GINS:LAT_UCV} / ${GINS:LAT_COV}",
     NULL},
};

const char *db_unit_from_name(struct profile *profile, const char *name)
{
    const char *open = strrchr(name, '(');
    if (!open || !ends_with(open, ")") || open[1] == ')')
        return NULL;
    return profile_text(profile, profile_intern_bytes(profile, open + 1, strlen(open) - 2));
}

static uint32_t find_metric(const struct profile *profile, const char *name)
{
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (strcmp(profile->metrics.items[metric].name, name) == 0)
            return metric;
    return NO_ID;
}

/* In a formula, ${name} refers to a metric by name, and $n to the metric numbered[n]. */
struct operands {
    const struct profile *profile;
    const uint32_t *numbered;
    enum side side;
};

static uint32_t resolve_reference(void *state, const struct expr_reference *reference)
{
    const struct operands *operands = state;
    uint32_t metric = reference->name ? find_metric(operands->profile, reference->name)
                                      : operands->numbered[reference->number];
    return metric == NO_ID ? NO_ID : column_index(metric, operands->side);
}

/* Adds nothing if an operand is missing. */
static void add_formula(struct profile *profile, struct metric metric, const char *formula,
                        const uint32_t *numbered)
{
    for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
        struct operands operands = {profile, numbered, side};
        struct expr_error mistake;
        metric.formula[side] =
            expr_parse(formula, &(struct expr_resolver){resolve_reference, &operands}, &mistake);
    }
    metric.no_percent = true;
    if (metric.formula[INCLUSIVE])
        profile_add_metric(profile, metric);
}

void db_add_gpu_ratios(struct profile *profile)
{
    for (size_t i = 0; i < COUNT_OF(gpu_ratios); i++) {
        struct metric metric = {.name = gpu_ratios[i].name,
                                .unit = gpu_ratios[i].unit,
                                .description = gpu_ratios[i].description};
        if (!metric.unit)
            metric.unit = db_unit_from_name(profile, metric.name);
        if (find_metric(profile, metric.name) == NO_ID)
            add_formula(profile, metric, gpu_ratios[i].formula, NULL);
    }
}

void db_add_mean_and_deviation(struct profile *profile, uint32_t sum, uint32_t threads,
                               uint32_t squares)
{
    /* $0 is the sum, $1 the number of threads and $2 the sum of squares. max() is needed because
     * rounding can leave the variance of equal values a little below 0. */
    static const struct {
        const char *label, *formula;
        bool has_unit;
    } statistics[] = {
        {"Mean", "$0 / $1", true},
        {"StdDev", "sqrt(max(0, $2 * $1 - $0 ^ 2)) / $1", true},
        {"CfVar", "sqrt(max(0, $2 * $1 - $0 ^ 2)) / $0", false},
    };
    for (size_t i = 0; i < COUNT_OF(statistics); i++) {
        const struct metric *base = &profile->metrics.items[sum];
        struct metric metric = {
            .name = profile_sprintf(profile, "%s: %s", base->name, statistics[i].label),
            .unit = statistics[i].has_unit ? base->unit : NULL,
            .description = "over the threads that have a cost here",
            .no_threads = true};
        add_formula(profile, metric, statistics[i].formula, (uint32_t[]){sum, threads, squares});
    }
}
