#include "findings/overhead.h"

#include "base/memory.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>

static const struct overhead {
    enum activity activity;
    enum finding_kind kind;
    const char *subject;
} overheads[] = {
    {ACTIVITY_COMMUNICATION, FINDING_COMMUNICATION, "Communication takes"},
    {ACTIVITY_THREADING, FINDING_THREADING, "Barriers, locks and idle threads take"},
    {ACTIVITY_IO, FINDING_IO, "Reading and writing take"},
    {ACTIVITY_MEMORY, FINDING_MEMORY, "Allocation and page faults take"},
};

static bool is_main(const struct inquiry *inquiry, uint32_t procedure)
{
    const struct profile *profile = inquiry->survey->run->profile;
    char *bare = words_bare_name(profile_text(profile, profile->procedures.items[procedure].name));
    bool answer = origin_is_main(bare);
    free(bare);
    return answer;
}

/* The costliest routine and call site of the sieve's subject, with the routine's cost. */
static struct account chief_call(const struct survey *survey, struct sieve sieve)
{
    struct account routine = survey_leader(survey, sieve, SAME_ROUTINE);
    sieve.routine = routine.routine;
    routine.site = survey_leader(survey, sieve, SAME_SITE).site;
    return routine;
}

struct finding overhead_finding(struct inquiry *inquiry, enum finding_kind kind,
                                enum activity activity)
{
    const struct survey *survey = inquiry->survey;
    struct sieve sieve = {.activities = 1U << activity};
    double cost = survey_cost(survey, sieve);
    struct account owner = survey_leader(survey, sieve, SAME_SUBJECT);
    sieve.subject = owner.subject;
    struct account call = chief_call(survey, sieve);
    bool names_routine = call.routine && inquiry_is_named(inquiry, call.routine);

    /* Everything is called from main, so that tells nobody where to look. */
    bool is_about_routine = names_routine && is_main(inquiry, owner.subject);
    struct finding finding = inquiry_finding(inquiry, kind, owner.subject, call.site);
    if (is_about_routine)
        finding.name = inquiry_finding(inquiry, kind, call.routine, call.site).name;
    finding.evidence = names_routine ? inquiry_evidence(inquiry, EVIDENCE_CALLERS, call.routine)
                                     : inquiry_evidence(inquiry, EVIDENCE_ACTIVITIES, NO_PROCEDURE);

    const char *part = phrase_percent(inquiry, owner.cost / cost);
    const char *name = phrase_name(inquiry, owner.subject);
    const char *site = phrase_place(inquiry, " at ", call.site);
    if (!owner.has_owner)
        finding.text = names_routine ? phrase(inquiry, " %s of it is in %s.", part, name) : "";
    else if (!names_routine)
        finding.text = phrase(inquiry, " %s of it is called from %s%s.", part, name, site);
    else if (call.cost >= 0.95 * owner.cost)
        finding.text = phrase(inquiry, " %s of it is %s, called from %s%s.",
                              phrase_percent(inquiry, call.cost / cost),
                              phrase_name(inquiry, call.routine), name, site);
    else
        finding.text = phrase(inquiry, " %s of it is called from %s, chiefly %s%s.", part, name,
                              phrase_name(inquiry, call.routine), site);
    return finding;
}

/* No worker waits for uneven work more than the one that waits least. */
static double take_explained(struct inquiry *inquiry, struct sieve sieve, double mean)
{
    if (!(sieve.activities & OF_WAITING) || inquiry->waiting <= 0)
        return 0;
    double *costs = survey_by_lane(inquiry->survey, sieve);
    double least =
        inquiry->survey->lane_count > 1 ? survey_extremes(inquiry->survey, costs).least : 0;
    free(costs);
    return fmin(inquiry->waiting, mean - least);
}

void overhead_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    for (size_t i = 0; survey->measures_effort && i < COUNT_OF(overheads); i++) {
        const struct overhead *overhead = &overheads[i];
        struct sieve sieve = {.activities = 1U << overhead->activity};
        if (!inquiry_matters(inquiry, survey->activities[overhead->activity] / survey->workers))
            continue;
        double mean = survey_mean(survey, sieve);
        double explained = take_explained(inquiry, sieve, mean);
        if (!inquiry_matters(inquiry, mean - explained))
            continue;
        struct finding finding = overhead_finding(inquiry, overhead->kind, overhead->activity);
        finding.share = (mean - explained) / survey->length;
        const char *rest = explained > 0.01 * mean
                               ? phrase(inquiry, ", %s more than uneven work explains",
                                        phrase_amount(inquiry, mean - explained))
                               : "";
        finding.text = phrase(inquiry, "%s %s%s.%s", overhead->subject, phrase_mean(inquiry, mean),
                              rest, finding.text);
        inquiry_tell(inquiry, finding);
    }
}
