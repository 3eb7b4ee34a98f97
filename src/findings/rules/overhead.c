#include "findings/rules/overhead.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/start_up.h"
#include "findings/survey.h"
#include "model/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct overhead {
    enum activity activity;
    enum finding_kind kind;
    const char *subject, *noun;
} overheads[] = {
    {ACTIVITY_COMMUNICATION, FINDING_COMMUNICATION, "Communication takes", "communication"},
    {ACTIVITY_THREADING, FINDING_THREADING, "Barriers, locks and idle threads take", "threading"},
    {ACTIVITY_IO, FINDING_IO, "Reading and writing take", "reading and writing"},
    {ACTIVITY_MEMORY, FINDING_MEMORY, "Allocation and page faults take", "allocation"},
};

static bool is_called(const struct inquiry *inquiry, uint32_t procedure,
                      bool (*test)(const char *name))
{
    const struct profile *profile = inquiry->survey->run->profile;
    char *bare = words_bare_name(profile_text(profile, profile->procedures.items[procedure].name));
    bool answer = test(bare);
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

/* The user's procedure that calls most of it, or else the costliest routine. The followers of a
 * team have no callers, so the master's stands for them: then `lane` is set, with its part there.
 */
static struct account chief_caller(const struct survey *survey, struct sieve sieve, uint32_t *lane,
                                   double *part)
{
    double cost = survey_cost(survey, sieve);
    struct account leader = survey_leader(survey, sieve, SAME_SUBJECT);
    *lane = NO_ID;
    *part = leader.cost / cost;
    if (leader.has_owner || !leader.is_in_team || survey->lane_count < 2)
        return leader;
    struct account owner = survey_leader(
        survey, (struct sieve){.activities = sieve.activities, .needs_owner = true}, SAME_SUBJECT);
    if (!owner.has_owner)
        return leader;
    double *all = survey_by_lane(survey, sieve);
    sieve.subject = owner.subject;
    double *own = survey_by_lane(survey, sieve);
    struct extremes owned = survey_extremes(survey, own);
    if (owned.most >= cost / survey->lane_count / 2) {
        leader = owner;
        *lane = owned.top;
        *part = owned.most / all[owned.top];
    }
    free(own);
    free(all);
    return leader;
}

struct finding overhead_finding(struct inquiry *inquiry, enum finding_kind kind,
                                enum activity activity)
{
    const struct survey *survey = inquiry->survey;
    struct sieve sieve = {.activities = 1U << activity};
    double cost = survey_cost(survey, sieve);
    uint32_t lane;
    double fraction;
    struct account owner = chief_caller(survey, sieve, &lane, &fraction);
    sieve.subject = owner.subject;
    struct account call = chief_call(survey, sieve);
    bool names_routine = call.routine && inquiry_is_named(inquiry, call.routine);

    /* Everything is called from main, so that tells nobody where to look. */
    bool is_about_routine = names_routine && is_called(inquiry, owner.subject, origin_is_main);
    struct finding finding = inquiry_finding(inquiry, kind, owner.subject, call.site);
    if (is_about_routine)
        finding.name = inquiry_finding(inquiry, kind, call.routine, call.site).name;
    finding.evidence = names_routine ? inquiry_evidence(inquiry, EVIDENCE_CALLERS, call.routine)
                       : owner.has_owner
                           ? inquiry_evidence(inquiry, EVIDENCE_LINES, owner.subject)
                           : inquiry_evidence(inquiry, EVIDENCE_ACTIVITIES, NO_PROCEDURE);

    const char *name = phrase_name(inquiry, owner.subject);
    const char *routine = names_routine ? phrase_routine(inquiry, call.routine) : NULL;
    const char *site = phrase_place(inquiry, " at ", call.site);
    const char *part = phrase_part(inquiry, fraction);
    if (!owner.has_owner)
        finding.text =
            routine || (*name == '[' && strstr(name, ".so"))
                ? phrase(inquiry, " %s is in %s.", part, phrase_routine(inquiry, owner.subject))
                : "";
    else if (lane != NO_ID)
        finding.text =
            phrase(inquiry, " On %s, %s is called from %s%s.", survey_thread(survey, lane).label,
                   phrase_percent(inquiry, fraction), name, site);
    else if (!routine)
        finding.text = phrase(inquiry, " %s is called from %s%s.", part, name, site);
    else if (is_about_routine || call.cost >= 0.8 * owner.cost)
        finding.text = phrase(inquiry, " %s is in %s, from %s%s.",
                              phrase_part(inquiry, call.cost / cost), routine, name, site);
    else
        finding.text =
            phrase(inquiry, " %s is called from %s, chiefly %s%s.", part, name, routine, site);
    return finding;
}

/* The worker that waits least does not wait for uneven work, unless they take turns at being late.
 */
double overhead_take_explained(struct inquiry *inquiry, struct sieve sieve, double mean)
{
    if (!(sieve.activities & OF_WAITING) || inquiry->waiting <= 0)
        return 0;
    double *costs = survey_by_lane(inquiry->survey, sieve);
    double least =
        inquiry->survey->lane_count > 1 ? survey_extremes(inquiry->survey, costs).least : 0;
    free(costs);
    double explained = fmin(fmin(inquiry->waiting, mean), mean - least + inquiry->waiting_in_turn);
    inquiry->waiting -= explained;
    return explained;
}

static void note_start_up(struct inquiry *inquiry, const struct overhead *overhead,
                          struct start_up start_up, double unexplained)
{
    double least = fmin(WORTH_TELLING * inquiry->survey->length, unexplained / 4);
    const char *remedy = inquiry->survey->run->loaded->remedies.whole_stacks;
    if (start_up.seen >= least)
        inquiry_note(
            inquiry,
            phrase(inquiry,
                   "Of the %s, %s is start-up or shut-down, which weighs less in a longer run.",
                   overhead->noun, phrase_mean(inquiry, start_up.seen)));
    if (start_up.possible >= least)
        inquiry_note(inquiry, phrase(inquiry,
                                     "Of the %s, %s may be MPI's start-up: its stacks break off. "
                                     "To be sure: %s.",
                                     overhead->noun, phrase_mean(inquiry, start_up.possible),
                                     remedy ? remedy : "record whole stacks"));
}

/* A start-up does not grow with the work, so it is a fault only of a run that it dominates. */
static bool dominates(const struct inquiry *inquiry, struct start_up start_up)
{
    return start_up.seen + start_up.possible >= 0.25 * inquiry->survey->length;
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
        double explained = overhead_take_explained(inquiry, sieve, mean);
        if (!inquiry_matters(inquiry, mean - explained))
            continue;
        struct start_up start_up = start_up_of(inquiry, overhead->activity, explained);
        note_start_up(inquiry, overhead, start_up, mean - explained);
        double besides_start_up = mean - explained - start_up.seen - start_up.possible;
        if (!inquiry_matters(inquiry, besides_start_up) && !dominates(inquiry, start_up))
            continue;
        bool is_in_doubt =
            !inquiry_matters(inquiry, besides_start_up) && !inquiry_matters(inquiry, start_up.seen);
        struct finding finding = overhead_finding(inquiry, overhead->kind, overhead->activity);
        finding.share = (mean - explained) / survey->length;
        const char *rest = explained > 0.01 * mean
                               ? phrase(inquiry, ", %s more than uneven work explains",
                                        phrase_amount(inquiry, mean - explained))
                               : "";
        struct sharers sharers = inquiry_sharers(inquiry, sieve);
        /* Who waits is no culprit. */
        finding.worker = sieve.activities & OF_WAITING ? NULL : sharers.single;
        finding.text =
            phrase(inquiry, "%s %s%s%s.%s", overhead->subject,
                   finding.worker ? phrase_shared(inquiry, sharers) : phrase_mean(inquiry, mean),
                   rest, is_in_doubt ? ", unless that is MPI's start-up" : "", finding.text);
        inquiry_tell(inquiry, finding);
    }
}
