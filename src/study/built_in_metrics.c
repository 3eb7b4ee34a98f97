#include "study/built_in_metrics.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "classify/events.h"
#include "model/expr.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/derive.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* An operand matches an event of that name, or an event with the same event_meaning. If two entries
 * have the same name, the first whose operands exist is used. Ir, Bcm, D1mr and the like are
 * Callgrind's events. */
static const struct built_in {
    const char *name, *unit, *formula;
} built_ins[] = {
    {"IPC", NULL, "${instructions} / ${cycles}"},
    {"branch miss rate", "%", "100 * ${branch-misses} / ${branches}"},
    {"branch miss rate", "%", "100 * (${Bcm} + ${Bim}) / (${Bc} + ${Bi})"},
    {"cache miss rate", "%", "100 * ${cache-misses} / ${cache-references}"},
    {"L1 miss rate", "%", "100 * ${L1-dcache-load-misses} / ${L1-dcache-loads}"},
    {"L1 miss rate", "%", "100 * (${D1mr} + ${D1mw}) / (${Dr} + ${Dw})"},
    {"L2 miss rate", "%", "100 * ${PAPI_L2_DCM} / ${PAPI_L2_DCA}"},
    {"LL miss rate", "%", "100 * ${LLC-load-misses} / ${LLC-loads}"},
    {"LL miss rate", "%", "100 * (${DLmr} + ${DLmw}) / (${Dr} + ${Dw})"},
    /* The weights that KCachegrind uses. */
    {"cycle estimate", "cycles",
     "${Ir} + 10 * (${Bcm} + ${Bim} + ${I1mr} + ${D1mr} + ${D1mw}) + 100 * (${ILmr} + ${DLmr} + "
     "${DLmw})"},
    {"cycle estimate", "cycles",
     "${Ir} + 10 * (${I1mr} + ${D1mr} + ${D1mw}) + 100 * (${ILmr} + ${DLmr} + ${DLmw})"},
    {"cycle estimate", "cycles", "${Ir} + 10 * (${Bcm} + ${Bim})"},
};

struct resolver {
    const struct study *study;
    enum side side;
};

/* A metric in samples is no use as an operand, since the number of events per sample is unknown. */
static bool counts_events(const struct study *study, uint32_t metric)
{
    return metric < study_profile(study)->metrics.count && study->infos.items[metric].adds_up &&
           !texts_equal(study->metrics.items[metric].unit, "samples");
}

static uint32_t resolve_operand(void *state, const struct expr_reference *reference)
{
    const struct resolver *resolver = state;
    const struct study *study = resolver->study;
    enum event_meaning wanted = event_meaning(&(struct metric){.name = reference->name});
    array_each (at, &study->listed) {
        const struct metric *metric = &study->metrics.items[*at];
        if (counts_events(study, *at) &&
            (wanted ? event_meaning(metric) == wanted : strcmp(metric->name, reference->name) == 0))
            return column_index(*at, resolver->side);
    }
    return NO_ID;
}

static bool is_name_taken(const struct study *study, const char *name)
{
    bool taken = false;
    array_each (definition, &study->settings.derive) {
        char *derived = derive_parse_name(*definition);
        taken |= strcasecmp(derived, name) == 0;
        free(derived);
    }
    array_each (at, &study->listed)
        taken |= strcasecmp(study->metrics.items[*at].name, name) == 0;
    return taken;
}

static void add_built_in(struct study *study, struct built_in built_in, bool is_hidden)
{
    struct metric metric = {built_in.name, built_in.unit, built_in.formula,
                            .hidden = {is_hidden, is_hidden}};
    for (enum side side = 0; side < SIDE_COUNT && !is_name_taken(study, built_in.name); side++)
        metric.formula[side] =
            expr_parse(built_in.formula,
                       &(struct expr_resolver){resolve_operand, &(struct resolver){study, side}},
                       &(struct expr_error){0});
    if (!metric.formula[INCLUSIVE])
        return;
    struct metric_info info = {.source = FROM_BUILT_IN,
                               .adds_up = expr_is_linear(metric.formula[INCLUSIVE])};
    derive_add_formula_change(study, study_add_metric(study, metric, info));
}

/* For each cause of GPU stalls, adds a hidden metric with its percentage of the GPU's samples. */
static void add_stall_shares(struct study *study)
{
    const struct profile *profile = study_profile(study);
    uint32_t samples = event_gpu_samples(&profile->metrics);
    for (uint32_t at = 0; samples != NO_ID && at < profile->metrics.count; at++) {
        const char *cause = event_gpu_stall(&profile->metrics, at);
        if (!cause)
            continue;
        add_built_in(study,
                     (struct built_in){profile_sprintf(profile, "stall share: %s", cause), "%",
                                       profile_sprintf(profile, "100 * ${%s} / ${%s}",
                                                       profile->metrics.items[at].name,
                                                       profile->metrics.items[samples].name)},
                     true);
    }
}

void built_in_add_metrics(struct study *study)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        add_built_in(study, built_ins[i], false);
    add_stall_shares(study);
}
