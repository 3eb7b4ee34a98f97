#include "findings/hotspot.h"

#include "findings/hot_place.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"

#include <stdlib.h>

enum { MOST_HOTSPOTS = 3 };

static const char *word_caller(struct inquiry *inquiry, struct sieve sieve, double cost)
{
    struct account caller = survey_leader(inquiry->survey, sieve, SAME_CALLER);
    if (!caller.caller || caller.cost < cost / 2)
        return "";
    return phrase(inquiry, ", called %sfrom %s", caller.cost < 0.95 * cost ? "mostly " : "",
                  phrase_name(inquiry, caller.caller));
}

static const char *word_inside(struct inquiry *inquiry, struct sieve sieve, double cost,
                               struct hot_place hot)
{
    struct account library = survey_leader(inquiry->survey, sieve, SAME_ROUTINE);
    if (library.has_owner && library.routine && library.cost >= cost / 2) {
        sieve.routine = library.routine;
        struct account site = survey_leader(inquiry->survey, sieve, SAME_SITE);
        return phrase(
            inquiry, " %s of it is in %s%s.", phrase_percent(inquiry, library.cost / cost),
            phrase_name(inquiry, library.routine),
            phrase_place(inquiry, site.cost < 0.95 * library.cost ? ", most from " : ", from ",
                         site.site));
    }
    const char *place =
        phrase_place(inquiry, hot.kind == KIND_LOOP ? "the loop at " : "", hot.place);
    return *place && hot.cost <= 1.001 * cost
               ? phrase(inquiry, " %s of it is %s.", phrase_percent(inquiry, hot.cost / cost),
                        place)
               : "";
}

static void tell(struct inquiry *inquiry, struct sieve sieve, double mean)
{
    const struct survey *survey = inquiry->survey;
    double cost = survey_cost(survey, sieve);
    struct hot_place hot = hot_place_of(survey, sieve, survey->run->values);
    struct finding finding = inquiry_finding(inquiry, FINDING_HOTSPOT, sieve.subject, hot.place);
    finding.urgency = IS_WORK;
    finding.share = mean / survey->length;
    finding.text = phrase(inquiry, "%s takes %s%s.%s", phrase_name(inquiry, sieve.subject),
                          phrase_mean(inquiry, mean), word_caller(inquiry, sieve, cost),
                          word_inside(inquiry, sieve, cost, hot));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_LINES, sieve.subject);
    inquiry_tell(inquiry, finding);
}

void hotspot_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->profile;
    struct sieve sieve = {.activities = survey->measures_effort ? OF_COMPUTING : 0};
    double *costs = survey_by_subject(survey, sieve, survey->run->values);
    for (uint32_t at = 0; at < profile->procedures.count; at++)
        if (costs[at] > 0 && !inquiry_is_named(inquiry, at))
            costs[at] = 0;
    costs[NO_PROCEDURE] = 0;
    for (int told = 0; told < MOST_HOTSPOTS; told++) {
        sieve.subject = inquiry_costliest(inquiry, costs);
        double mean = sieve.subject ? survey_mean(survey, sieve) : 0;
        if (!inquiry_matters(inquiry, mean))
            break;
        tell(inquiry, sieve, mean);
        costs[sieve.subject] = 0;
    }
    free(costs);
}
