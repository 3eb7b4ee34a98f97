#include "findings/rules/recording.h"

#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>

enum { FEW_SAMPLES = 100 };

/* Of the cost: from here on a flaw is told, and from here on it comes first. */
static const double telling = 0.25;
static const double grave = 0.5;

static void tell(struct inquiry *inquiry, double share, const char *flaw, const char *remedy)
{
    inquiry_tell(
        inquiry,
        (struct finding){FINDING_RECORDING, share < grave ? IS_REMARK : DOUBTS_THE_REST, share,
                         .text = phrase(inquiry, "%s.%s%s%s", flaw, remedy ? " To mend that: " : "",
                                        remedy ? remedy : "", remedy ? "." : "")});
}

static void check_samples(struct inquiry *inquiry, const struct profile *profile)
{
    const struct survey *survey = inquiry->survey;
    double samples = survey->period > 0 ? round(survey->total / survey->period) : INFINITY;
    const char *remedy = profile->remedies.more_samples;
    if (survey->total == 0 && inquiry->study->settings.time.range)
        tell(inquiry, NAN, "Nothing was recorded in this range of time", NULL);
    else if (survey->total == 0)
        tell(inquiry, NAN, phrase(inquiry, "There are no samples of %s", phrase_metric(inquiry)),
             remedy);
    else if (samples >= 1 && samples < FEW_SAMPLES)
        tell(inquiry, NAN,
             phrase(inquiry, "With %s %.0f sample%s, a share may be off by %.0f points",
                    survey->metric->period > 0 ? "only" : "about", samples, samples > 1 ? "s" : "",
                    100 / sqrt(samples)),
             remedy ? remedy : "record for longer, or more often");
    if (profile->lost_fraction >= WORTH_TELLING)
        tell(inquiry, profile->lost_fraction,
             phrase(inquiry, "%s of the samples were lost",
                    phrase_percent(inquiry, profile->lost_fraction)),
             profile->remedies.lost_samples);
}

/* A profile that counts calls has timers for its roots, which may have any name. */
static void check_stacks(struct inquiry *inquiry, const struct profile *profile)
{
    const struct survey *survey = inquiry->survey;
    bool tells_roots = profile->remedies.whole_stacks && !survey->run->shape->counts_calls(profile);
    double broken = 0;
    bool has_calls = false;
    for (uint32_t at = 0; at < survey->ledger->charges.count; at++) {
        const struct charge *charge = &survey->ledger->charges.items[at];
        uint32_t marks = charge->standing.marks;
        has_calls = has_calls || (charge->end > at + 1 && marks & STANDS_IN_OWN_CODE &&
                                  inquiry_is_named(inquiry, charge->procedure));
        if (charge->standing.activity != ACTIVITY_IDLE &&
            (marks & STANDS_CUT_OFF || (tells_roots && !(marks & STANDS_ROOTED))))
            broken += ledger_cost(survey->ledger, survey->run->values, charge);
    }
    double share = broken / survey->total;
    if (share >= telling && inquiry_matters(inquiry, broken / survey->workers))
        tell(inquiry, share,
             phrase(inquiry, "%s of the cost has a stack that %s, so its callers are unknown",
                    phrase_percent(inquiry, share),
                    has_calls ? "breaks off before main" : "is broken or was not recorded"),
             profile->remedies.whole_stacks);
}

/* Returns whether so much is nameless that whole stacks could not be told from broken ones. */
static bool check_symbols(struct inquiry *inquiry, const struct profile *profile)
{
    const struct survey *survey = inquiry->survey;
    double *costs =
        survey_by_subject(survey, (struct sieve){.activities = OF_COMPUTING}, survey->run->values);
    double nameless = 0;
    for (uint32_t at = 1; at < profile->procedures.count; at++)
        nameless += costs[at] != 0 && !inquiry_is_named(inquiry, at) ? costs[at] : 0;
    free(costs);
    double share = nameless / survey->total;
    if (share >= telling && inquiry_matters(inquiry, nameless / survey->workers))
        tell(inquiry, share,
             phrase(inquiry, "%s of the cost is in code without symbols",
                    phrase_percent(inquiry, share)),
             profile->remedies.symbols);
    return share >= grave;
}

void recording_find(struct inquiry *inquiry)
{
    const struct profile *profile = inquiry->survey->run->loaded;
    check_samples(inquiry, profile);
    if (inquiry->survey->length > 0 && !check_symbols(inquiry, profile))
        check_stacks(inquiry, profile);
}
