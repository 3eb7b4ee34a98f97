#include "findings/rules/hotspot.h"

#include "base/array.h"
#include "base/index.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/text.h"
#include "classify/classifier.h"
#include "findings/hot_place.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/rules/signed_costs.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "model/values.h"

#include <stdlib.h>
#include <string.h>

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
        return phrase(inquiry, " %s is in %s%s.", phrase_part(inquiry, library.cost / cost),
                      phrase_routine(inquiry, library.routine),
                      phrase_place(inquiry,
                                   site.cost < 0.95 * library.cost ? ", most from " : ", from ",
                                   site.site));
    }
    const double telling = 0.1;
    const char *place = phrase_place(inquiry, "", hot.place);
    /* A name such as "parallel loop at heat.c:30" has said it. */
    if (!*place || hot.cost < telling * cost || hot.cost > 1.001 * cost ||
        ends_with(phrase_name(inquiry, sieve.subject), place))
        return "";
    return phrase(inquiry, " %s is %sat %s.", phrase_part(inquiry, hot.cost / cost),
                  hot.kind == KIND_LOOP ? "in the loop " : "", place);
}

/* Where the user would look in vain for it in the sources. */
static const char *word_module(struct inquiry *inquiry, uint32_t subject)
{
    const struct profile *profile = inquiry->survey->run->profile;
    const char *module = profile_text(profile, profile->procedures.items[subject].module);
    if (starts_with(phrase_name(inquiry, subject), ".plt"))
        return ", which holds the jumps into shared libraries,";
    bool is_foreign = !classifier_may_be_own(inquiry->survey->ledger->classifier, subject);
    return is_foreign && strstr(module, ".so") ? phrase(inquiry, " in %s", path_base(module)) : "";
}

static void tell(struct inquiry *inquiry, struct sieve sieve, struct sharers sharers)
{
    const struct survey *survey = inquiry->survey;
    double cost = survey_cost(survey, sieve);
    struct hot_place hot = hot_place_of(survey, sieve);
    struct finding finding = inquiry_finding(inquiry, FINDING_HOTSPOT, sieve.subject, hot.place);
    finding.urgency = IS_WORK;
    finding.share = sharers.mean / survey->length;
    finding.worker = sharers.single;
    const char *module = word_module(inquiry, sieve.subject);
    finding.text = phrase(
        inquiry, "%s%s takes %s%s.%s",
        *module ? phrase_routine(inquiry, sieve.subject) : phrase_doer(inquiry, sieve.subject),
        module, phrase_shared(inquiry, sharers), word_caller(inquiry, sieve, cost),
        *module ? "" : word_inside(inquiry, sieve, cost, hot));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_LINES, sieve.subject);
    inquiry_tell(inquiry, finding);
}

/* One stage of a pipeline may set the run's length, and yet be little of the sum. */
static void favour_busiest(const struct inquiry *inquiry, struct sieve sieve, double *costs)
{
    const struct survey *survey = inquiry->survey;
    struct values values =
        survey_values_of_lane(survey, survey_extremes(survey, survey->useful).top);
    double *own = survey_by_subject(survey, sieve, &values);
    sieve.subject = inquiry_costliest(inquiry, own);
    if (costs[sieve.subject] > 0)
        costs[sieve.subject] = inquiry_sharers(inquiry, sieve).mean * survey->workers;
    free(own);
    values_free(&values);
}

void hotspot_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->profile;
    if (signed_costs_abound(survey))
        return;
    struct sieve sieve = {.activities = survey->measures_effort ? OF_COMPUTING : 0};
    double *costs = survey_by_subject(survey, sieve, survey->run->values);
    for (uint32_t at = 0; at < profile->procedures.count; at++)
        if (costs[at] > 0 && !inquiry_is_named(inquiry, at))
            costs[at] = 0;
    costs[NO_PROCEDURE] = 0;
    array_each (pair, &inquiry->told_subjects.pairs)
        costs[pair->key] = 0;
    if (survey->lane_count > 1)
        favour_busiest(inquiry, sieve, costs);
    for (int told = 0; told < MOST_HOTSPOTS;) {
        sieve.subject = inquiry_costliest(inquiry, costs);
        if (!inquiry_matters(inquiry, costs[sieve.subject] / survey->workers))
            break;
        /* A kernel's cost is no worker's. */
        struct sharers sharers = inquiry_sharers(inquiry, sieve);
        if (inquiry_matters(inquiry, sharers.mean)) {
            tell(inquiry, sieve, sharers);
            told++;
        }
        costs[sieve.subject] = 0;
    }
    free(costs);
}
