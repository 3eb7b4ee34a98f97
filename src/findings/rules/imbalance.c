#include "findings/rules/imbalance.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "findings/hot_place.h"
#include "findings/inquiry.h"
#include "findings/lifetimes.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "findings/waits.h"
#include "model/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PHASES = 2 };

struct uneven {
    uint32_t subject, lane;
    double most, mean; /* of the subject */
    uint32_t peers;    /* the lanes that the mean is of */
    double saving;
    const struct waiting *wait; /* or NULL */
};

/* The workers that do the work have it evenly, and the others next to none: a dispatcher, or too
 * few pieces. Returns one of those others, or NO_ID. */
static uint32_t left_out(const struct inquiry *inquiry, struct uneven uneven,
                         struct sharers sharers)
{
    const struct survey *survey = inquiry->survey;
    struct extremes useful = survey_extremes(survey, survey->useful);
    if (sharers.count < 2 || sharers.count >= uneven.peers || uneven.peers < survey->lane_count ||
        useful.least > useful.most / 10 ||
        inquiry_stands_out(inquiry, uneven.most, sharers.mean, sharers.count))
        return NO_ID;
    uint32_t lane = 0;
    while (survey->useful[lane] > useful.least)
        lane++;
    return lane;
}

static const char *word_cause(struct inquiry *inquiry, struct uneven uneven, struct sharers sharers,
                              const char *what)
{
    const struct survey *survey = inquiry->survey;
    const char *worker = survey_thread(survey, uneven.lane).label;
    const char *most = phrase_amount(inquiry, uneven.most);
    const char *mean =
        phrase(inquiry, "%s on average%s", phrase_amount(inquiry, uneven.mean),
               uneven.peers < survey->lane_count
                   ? phrase(inquiry, " over the %u threads of its kind", uneven.peers)
                   : "");
    if (uneven.most - uneven.mean < 0.7 * uneven.saving)
        return phrase(inquiry, "The most work is on %s, above all %s: %s there and %s", worker,
                      what, most, mean);
    if (sharers.single)
        return phrase(inquiry, "%s takes %s", what, phrase_shared(inquiry, sharers));
    return phrase(inquiry, "%s takes %s on %s and %s", what, most, worker, mean);
}

static void tell(struct inquiry *inquiry, struct uneven uneven)
{
    const struct survey *survey = inquiry->survey;
    struct sieve sieve = {uneven.subject, .activities = OF_USEFUL};
    struct hot_place hot = hot_place_of_excess(survey, sieve, uneven.lane, uneven.peers);
    struct finding finding = inquiry_finding(inquiry, FINDING_IMBALANCE, uneven.subject, hot.place);
    finding.urgency = IS_CAUSE;
    finding.share = uneven.saving / survey->length;
    const char *saving = phrase_amount(inquiry, uneven.saving);
    const char *what = phrase(inquiry, "%s%s", phrase_doer(inquiry, uneven.subject),
                              phrase_place(inquiry, " at ", hot.place));
    struct sharers sharers = inquiry_sharers(inquiry, sieve);
    uint32_t idler = left_out(inquiry, uneven, sharers);
    finding.worker = survey_thread(survey, idler == NO_ID ? uneven.lane : idler).label;
    const char *cause = word_cause(inquiry, uneven, sharers, what);
    if (idler != NO_ID)
        finding.text =
            phrase(inquiry, "%s takes %s, but %s has next to no work. Work for all could save %s.",
                   what, phrase_shared(inquiry, sharers), finding.worker, saving);
    else if (uneven.wait)
        finding.text = phrase(inquiry, "%s. %s; even work could save %s.", cause,
                              waits_word(inquiry, &uneven.wait->account), saving);
    else
        finding.text = phrase(inquiry, "%s. Even work could save %s.", cause, saving);
    if (sharers.single)
        map_put(&inquiry->told_subjects, uneven.subject, 0);
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_SPREAD, uneven.subject);
    inquiry_tell(inquiry, finding);
    inquiry->waiting += uneven.saving;
}

/* A new list by procedure, of one lane's work that is not serial. */
static double *work_of(const struct inquiry *inquiry, uint32_t lane)
{
    struct values values = survey_values_of_lane(inquiry->survey, lane);
    double *costs =
        survey_by_subject(inquiry->survey, (struct sieve){.activities = OF_USEFUL}, &values);
    values_free(&values);
    array_each (pair, &inquiry->serial_subjects.pairs)
        costs[pair->key] = 0;
    return costs;
}

/* Pools number their threads in the name. */
static bool commands_are_alike(const char *a, const char *b)
{
    size_t size = a && b ? strcspn(a, "0123456789") : 0;
    return !size || (size == strcspn(b, "0123456789") && strncmp(a, b, size) == 0);
}

/* A new list by lane: the workers that share one job with the busiest. Threads with jobs of their
 * own, and processes that only ran at the same time, are not uneven but different. */
static bool *find_peers(const struct inquiry *inquiry, uint32_t busiest, const double *its_work,
                        const struct time_range *lifetimes)
{
    const double token = 0.02;
    const struct survey *survey = inquiry->survey;
    struct worker_role role = survey_role(survey, busiest);
    struct thread thread = survey_thread(survey, busiest);
    bool has_ranks =
        thread.rank != UNNUMBERED || thread.file || survey->activities[ACTIVITY_COMMUNICATION] > 0;
    double *chief = survey_by_lane(
        survey, (struct sieve){inquiry_costliest(inquiry, its_work), .activities = OF_USEFUL});
    bool *is_peer = allocate(survey->lane_count, sizeof *is_peer);
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        struct worker_role other = survey_role(survey, lane);
        bool are_mains = role.is_main && other.is_main;
        bool is_related = has_ranks || (role.group == other.group && !are_mains);
        bool has_same_job = (role.is_in_team && other.is_in_team) || are_mains ||
                            chief[lane] >= token * chief[busiest];
        is_peer[lane] =
            lane == busiest ||
            (is_related && has_same_job && lifetimes_meet(lifetimes[lane], lifetimes[busiest]) &&
             commands_are_alike(thread.command, survey_thread(survey, lane).command));
    }
    free(chief);
    return is_peer;
}

struct among {
    double mean;
    uint32_t count;
};

static struct among among_peers(const struct survey *survey, const bool *is_peer,
                                const double *costs)
{
    struct among among = {0};
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        among.count += is_peer[lane];
        among.mean += is_peer[lane] ? costs[lane] : 0;
    }
    among.mean /= among.count;
    return among;
}

/* The procedure in which the busiest worker is furthest above its peers. */
static struct uneven blame(const struct inquiry *inquiry, uint32_t busiest, const double *its_work,
                           const bool *is_peer, uint32_t peers)
{
    const struct survey *survey = inquiry->survey;
    struct sieve sieve = {.activities = OF_USEFUL};
    double *excess = survey_by_subject(survey, sieve, survey->run->values);
    for (size_t at = 0; at < survey->run->profile->procedures.count; at++)
        excess[at] = its_work[at] - excess[at] / peers;
    sieve.subject = inquiry_costliest(inquiry, excess);
    double *costs = survey_by_lane(survey, sieve);
    struct uneven uneven = {sieve.subject, busiest, costs[busiest],
                            among_peers(survey, is_peer, costs).mean, .peers = peers};
    free(costs);
    free(excess);
    return uneven;
}

/* Returns the procedure that is blamed, or NO_PROCEDURE. */
static uint32_t find_busiest(struct inquiry *inquiry, const wait_list *waits,
                             const struct time_range *lifetimes)
{
    const struct survey *survey = inquiry->survey;
    double *shared = duplicate(survey->useful, survey->lane_count, sizeof *shared);
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        shared[lane] -= inquiry->serial[lane];
    struct extremes all = survey_extremes(survey, shared);
    double *its_work = work_of(inquiry, all.top);
    bool *is_peer = find_peers(inquiry, all.top, its_work, lifetimes);
    struct among peers = among_peers(survey, is_peer, shared);
    struct uneven uneven = {0};
    if (inquiry_stands_out(inquiry, all.most, peers.mean, peers.count))
        uneven = blame(inquiry, all.top, its_work, is_peer, peers.count);
    uneven.saving = all.most - peers.mean;
    uneven.wait = waits_for_lane(survey, waits, all.top, uneven.saving / 4);
    if (uneven.subject)
        tell(inquiry, uneven);
    free(is_peer);
    free(its_work);
    free(shared);
    return uneven.subject;
}

static struct uneven measure_phase(const struct inquiry *inquiry, const wait_list *waits,
                                   uint32_t subject)
{
    const struct survey *survey = inquiry->survey;
    double *costs = survey_by_lane(survey, (struct sieve){subject, .activities = OF_USEFUL});
    struct extremes all = survey_extremes(survey, costs);
    struct uneven uneven = {subject, all.top, all.most, all.mean, .peers = survey->lane_count};
    if (inquiry_stands_out(inquiry, all.most, all.mean, survey->lane_count))
        uneven.wait = waits_mirroring(survey, waits, costs);
    if (uneven.wait)
        uneven.saving = fmin(all.most - all.mean, survey_extremes(survey, uneven.wait->costs).mean);
    free(costs);
    return uneven;
}

/* One worker may be late in one phase and another in the next, so that their totals agree. Such a
 * phase shows by a wait that is its mirror image. */
static void find_phases(struct inquiry *inquiry, const wait_list *waits, uint32_t blamed)
{
    const double least_share = 0.01;
    const struct survey *survey = inquiry->survey;
    double waiting = survey_mean(survey, (struct sieve){.activities = OF_WAITING});
    double *costs =
        survey_by_subject(survey, (struct sieve){.activities = OF_USEFUL}, survey->run->values);
    costs[blamed] = 0;
    for (int told = 0; told < MOST_PHASES && inquiry_matters(inquiry, waiting - inquiry->waiting);
         told++) {
        struct uneven worst = {0};
        for (uint32_t at = 1; at < survey->run->profile->procedures.count; at++) {
            if (costs[at] < least_share * survey->length * survey->lane_count ||
                map_get(&inquiry->serial_subjects, at) != NO_ID)
                continue;
            struct uneven uneven = measure_phase(inquiry, waits, at);
            worst = uneven.saving > worst.saving ? uneven : worst;
        }
        worst.saving = fmin(worst.saving, waiting - inquiry->waiting);
        if (!inquiry_matters(inquiry, worst.saving))
            break;
        tell(inquiry, worst);
        inquiry->waiting_in_turn += worst.saving;
        costs[worst.subject] = 0;
    }
    free(costs);
}

static void note_balance(struct inquiry *inquiry)
{
    const double mostly_useful = 0.8;
    const struct survey *survey = inquiry->survey;
    struct extremes all = survey_extremes(survey, survey->useful);
    if (all.most - all.mean >= WORTH_TELLING * survey->length)
        inquiry_note(
            inquiry,
            inquiry_stands_out(inquiry, all.most, all.mean, survey->lane_count)
                ? "The workers differ, but no work that they share is uneven enough to tell."
                : "The workers differ by no more than the samples' noise.");
    else if (all.mean >= 0.9 * all.most && all.most >= WORTH_TELLING * survey->length)
        inquiry_note(inquiry,
                     phrase(inquiry,
                            "The work is balanced: no worker has over %.0f%% more than the mean.%s",
                            fmax(1, ceil(100 * (all.most / all.mean - 1))),
                            all.most < mostly_useful * survey->length
                                ? " Single steps may still be uneven, which shows as waiting."
                                : ""));
}

void imbalance_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (survey->lane_count < 2 || !survey->measures_effort)
        return;
    wait_list waits = waits_of(survey);
    struct time_range *lifetimes = lifetimes_of(inquiry);
    find_phases(inquiry, &waits, find_busiest(inquiry, &waits, lifetimes));
    waits_free(&waits);
    if (!lifetimes_note(inquiry, lifetimes) && inquiry->waiting == 0 &&
        !survey->run->loaded->lacks_communication)
        note_balance(inquiry);
    free(lifetimes);
}
