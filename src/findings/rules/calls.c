#include "findings/rules/calls.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "classify/events.h"
#include "classify/origin.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "present/number.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

#include <stdlib.h>

static const double many_calls = 1e6;

/* The cost of a call's own code up to which the call itself weighs, or 0 if that is not known. A
 * timer around each call costs far more than the call. */
static double tiny_cost(const struct survey *survey)
{
    enum { SAMPLED_NANOSECONDS = 15, TIMED_NANOSECONDS = 1500, INSTRUCTIONS = 40, CYCLES = 45 };
    struct unit unit = unit_spelt(survey->metric->unit);
    enum event_meaning meaning = event_meaning(survey->metric);
    if (unit.dimension == DIMENSION_TIME)
        return (survey->period > 0 ? SAMPLED_NANOSECONDS : TIMED_NANOSECONDS) / unit.size;
    return meaning == MEANS_INSTRUCTIONS ? INSTRUCTIONS : meaning == MEANS_CYCLES ? CYCLES : 0;
}

struct tiny_calls {
    double *costs, *calls; /* by procedure; 0 for one that is not tiny */
    uint32_t count;
    double cost;
};

/* Only what the user compiles can be inlined. */
static bool is_compiled_with_program(const struct survey *survey, uint32_t procedure)
{
    const struct profile *profile = survey->run->profile;
    const struct procedure *own = &profile->procedures.items[procedure];
    return classifier_may_be_own(survey->ledger->classifier, procedure) ||
           (classifier_is_system_file(survey->ledger->classifier, own->place.file) &&
            origin_is_executable(profile_text(profile, own->module)));
}

static struct tiny_calls find_tiny(const struct survey *survey)
{
    size_t count = survey->run->profile->procedures.count;
    struct tiny_calls tiny = {allocate(count, sizeof(double)),
                              .calls = allocate(count, sizeof(double))};
    array_each (charge, &survey->ledger->charges) {
        double calls = values_get(survey->run->values, charge->slot, CALLS_COLUMN);
        if (charge->standing.activity != ACTIVITY_COMPUTE || !(calls > 0))
            continue;
        tiny.costs[charge->procedure] += ledger_cost(survey->ledger, survey->run->values, charge);
        tiny.calls[charge->procedure] += charge->fraction * calls;
    }
    double most = tiny_cost(survey);
    for (uint32_t at = 0; at < count; at++) {
        if (tiny.calls[at] < many_calls || tiny.costs[at] > most * tiny.calls[at] ||
            !is_compiled_with_program(survey, at))
            tiny.costs[at] = 0;
        tiny.count += tiny.costs[at] > 0;
        tiny.cost += tiny.costs[at];
    }
    return tiny;
}

static void tell(struct inquiry *inquiry, const struct tiny_calls *tiny, uint32_t chief)
{
    const struct survey *survey = inquiry->survey;
    bool is_timed = survey->period == 0 && number_has_scaled_unit(survey->metric);
    const char *others =
        tiny->count < 2 ? ""
                        : phrase(inquiry, "; with %u more like it, that is %s", tiny->count - 1,
                                 phrase_mean(inquiry, tiny->cost / survey->workers));
    struct finding finding = inquiry_finding(inquiry, FINDING_CALLS, chief, (struct place){0});
    finding.share = tiny->cost / survey->workers / survey->length;
    finding.text =
        phrase(inquiry, "%s is called %s times for %s each%s. %s", phrase_name(inquiry, chief),
               number_with_digits(tiny->calls[chief], NULL, 3).text,
               phrase_amount(inquiry, tiny->costs[chief] / tiny->calls[chief]), others,
               is_timed ? "Much of that is the timer: leave such routines uninstrumented."
                        : "Let the compiler inline such routines.");
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CALLS, chief);
    inquiry_tell(inquiry, finding);
    map_put(&inquiry->told_subjects, chief, 0);
}

void calls_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (!survey->run->shape->counts_calls(survey->run->profile))
        return;
    struct tiny_calls tiny = find_tiny(survey);
    if (tiny.count && inquiry_matters(inquiry, tiny.cost / survey->workers))
        tell(inquiry, &tiny, inquiry_costliest(inquiry, tiny.costs));
    free(tiny.costs);
    free(tiny.calls);
}
