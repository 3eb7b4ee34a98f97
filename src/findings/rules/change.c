#include "findings/rules/change.h"

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "findings/hot_place.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/noise.h"
#include "study/derive.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CHANGES = 3 };

static const double least_of_its_own = 0.1;

/* A procedure's work, or its waiting, in both runs. The fields before `procedures` are its
 * identity. */
struct pair {
    name_id name; /* in this run's pool */
    uint32_t is_waiting;
    uint32_t procedures[2]; /* by run */
    double costs[2];        /* in this run's unit */
};

struct comparison {
    struct inquiry *inquiry;
    const struct survey *surveys[2];
    double factor; /* from the baseline's unit to this run's */
    double length; /* the longer run's */
    ARRAY(struct pair) pairs;
    struct index index;
};

static void add_run(struct comparison *comparison, size_t run)
{
    const struct profile *here = comparison->surveys[THIS_RUN]->run->profile;
    const struct profile *profile = comparison->surveys[run]->run->profile;
    array_each (account, &comparison->surveys[run]->accounts) {
        if (account->activity == ACTIVITY_IDLE && !account->has_owner)
            continue;
        const char *name = profile_text(profile, profile->procedures.items[account->subject].name);
        struct pair new = {names_add(here->names, name, strlen(name)),
                           .is_waiting =
                               sieve_passes((struct sieve){.activities = OF_WAITING}, account)};
        uint32_t at = index_intern(&comparison->index, &comparison->pairs, &new, procedures);
        comparison->pairs.items[at].procedures[run] = account->subject;
        comparison->pairs.items[at].costs[run] +=
            account->cost * (run == THIS_RUN ? 1 : comparison->factor);
    }
}

static double mean_of(const struct comparison *comparison, const double costs[2], size_t run)
{
    return costs[run] / comparison->surveys[run]->workers;
}

/* Of an average worker; 0 if it is small or within the noise. Where the runs have different numbers
 * of workers, the sum must have gone the same way. */
static double sure_change(const struct comparison *comparison, const double costs[2])
{

    double change = mean_of(comparison, costs, THIS_RUN) - mean_of(comparison, costs, BASELINE);
    double of_sum = costs[THIS_RUN] - costs[BASELINE];
    double noise = hypot(
        noise_of(costs[THIS_RUN], comparison->surveys[THIS_RUN]->period),
        noise_of(costs[BASELINE], comparison->surveys[BASELINE]->period * comparison->factor));
    bool is_sure = fabs(change) >= WORTH_TELLING * comparison->length && change * of_sum > 0 &&
                   fabs(of_sum) >= NOISE_DEVIATIONS * noise &&
                   fabs(of_sum) >= least_of_its_own * fabs(costs[BASELINE]);
    return is_sure ? change : 0;
}

/* Whether as much has gone from procedures that only the other run has: they were renamed, or
 * inlined into this one. */
static bool has_only_moved(const struct comparison *comparison, const struct pair *changed,
                           double change, double of_total)
{
    size_t lacking = change > 0 ? THIS_RUN : BASELINE;
    size_t other = THIS_RUN + BASELINE - lacking;
    double elsewhere = 0;
    array_each (pair, &comparison->pairs)
        if (!pair->procedures[lacking] || !changed->procedures[other])
            elsewhere += fmax(0, mean_of(comparison, pair->costs, other) -
                                     mean_of(comparison, pair->costs, lacking));
    return of_total / change < 0.5 && elsewhere >= 0.8 * fabs(change);
}

static void tell(struct comparison *comparison, const struct pair *pair, double change)
{
    struct inquiry *inquiry = comparison->inquiry;
    size_t run = pair->procedures[THIS_RUN] ? THIS_RUN : BASELINE;
    const struct survey *survey = comparison->surveys[run];
    const struct profile *profile = survey->run->profile;
    struct sieve sieve = {pair->procedures[run],
                          .activities = pair->is_waiting ? OF_WAITING : OF_USEFUL};
    struct place place = run == THIS_RUN && !pair->is_waiting ? hot_place_of(survey, sieve).place
                                                              : (struct place){0};
    struct finding finding =
        inquiry_finding(inquiry, change > 0 ? FINDING_REGRESSION : FINDING_IMPROVEMENT,
                        pair->procedures[THIS_RUN], place);
    finding.name = profile_text(profile, profile->procedures.items[sieve.subject].name);
    finding.urgency = pair->is_waiting ? IS_CAUSE : IS_CHANGE;
    finding.share = fabs(change) / comparison->length;

    const char *what = phrase(inquiry, "%s%s", phrase_name_in(inquiry, profile, sieve.subject),
                              phrase_place(inquiry, " at ", place));
    struct account wait = survey_leader(survey, sieve, SAME_ROUTINE);
    if (pair->is_waiting && wait.has_owner && wait.routine)
        what = phrase(inquiry, "%s, called from %s,",
                      phrase_routine_in(inquiry, profile, wait.routine), what);
    double now = mean_of(comparison, pair->costs, THIS_RUN);
    double before = mean_of(comparison, pair->costs, BASELINE);
    finding.text = now == 0 ? phrase(inquiry, "%s took %s in the baseline, and now nothing.", what,
                                     phrase_mean(inquiry, before))
                   : before == 0
                       ? phrase(inquiry, "%s takes %s, and took nothing in the baseline.", what,
                                phrase_mean(inquiry, now))
                       : phrase(inquiry, "%s takes %s, against %s in the baseline: %s %s.", what,
                                phrase_mean(inquiry, now), phrase_amount(inquiry, before),
                                phrase_amount(inquiry, fabs(change)), change > 0 ? "more" : "less");
    finding.evidence = inquiry_evidence(
        inquiry, EVIDENCE_CHANGE, pair->is_waiting ? NO_PROCEDURE : pair->procedures[THIS_RUN]);
    inquiry_tell(inquiry, finding);
}

/* Returns whether there was another to tell. */
static bool tell_largest(struct comparison *comparison, double of_total)
{
    struct pair *largest = NULL;
    double most = 0;
    array_each (pair, &comparison->pairs) {
        double change = sure_change(comparison, pair->costs);
        if (fabs(change) > fabs(most) && !has_only_moved(comparison, pair, change, of_total)) {
            largest = pair;
            most = change;
        }
    }
    if (!largest)
        return false;
    tell(comparison, largest, most);
    largest->costs[THIS_RUN] = largest->costs[BASELINE] = 0;
    return true;
}

/* The procedure whose cost on the busiest worker went furthest this way, or NO_PROCEDURE. */
static uint32_t blame_length(const struct comparison *comparison, double change)
{
    double *costs[2];
    for (size_t run = 0; run < 2; run++) {
        const struct survey *survey = comparison->surveys[run];
        struct values values =
            survey_values_of_lane(survey, survey_extremes(survey, survey->useful).top);
        costs[run] = survey_by_subject(survey, (struct sieve){.activities = OF_USEFUL}, &values);
        values_free(&values);
    }
    uint32_t blamed = NO_PROCEDURE;
    double most = 0.5;
    array_each (pair, &comparison->pairs) {
        double part = (costs[THIS_RUN][pair->procedures[THIS_RUN]] -
                       costs[BASELINE][pair->procedures[BASELINE]] * comparison->factor) /
                      change;
        blamed = part > most ? pair->procedures[THIS_RUN] : blamed;
        most = fmax(most, part);
    }
    free(costs[THIS_RUN]);
    free(costs[BASELINE]);
    return blamed;
}

static double unevenness(const struct survey *survey)
{
    struct extremes useful = survey_extremes(survey, survey->useful);
    return useful.most - useful.mean;
}

/* Workers that sleep while they wait have the same sum, however their work is divided. Returns
 * whether there was something to tell. */
static bool tell_redivision(const struct comparison *comparison, const char *lengths)
{
    struct inquiry *inquiry = comparison->inquiry;
    const struct survey *now = comparison->surveys[THIS_RUN];
    const struct survey *before = comparison->surveys[BASELINE];
    double change = now->length - before->length * comparison->factor;
    double noise = hypot(noise_of(now->length, now->period),
                         noise_of(before->length, before->period) * comparison->factor);
    if (now->lane_count < 2 || now->lane_count != before->lane_count ||
        fabs(change) < fmax(least_of_its_own * comparison->length, NOISE_DEVIATIONS * noise) ||
        (unevenness(now) - unevenness(before) * comparison->factor) / change < 0.7)
        return false;
    uint32_t blamed = blame_length(comparison, change);
    struct finding finding = inquiry_finding(
        inquiry, change > 0 ? FINDING_REGRESSION : FINDING_IMPROVEMENT, blamed, (struct place){0});
    finding.urgency = IS_CHANGE;
    finding.share = fabs(change) / comparison->length;
    finding.text =
        phrase(inquiry, "%s. The work is about the same, but %s is divided %s evenly.", lengths,
               blamed ? phrase_name(inquiry, blamed) : "it", change > 0 ? "less" : "more");
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_SPREAD, blamed);
    inquiry_tell(inquiry, finding);
    return true;
}

static void compare(struct comparison *comparison)
{
    struct inquiry *inquiry = comparison->inquiry;
    add_run(comparison, THIS_RUN);
    add_run(comparison, BASELINE);
    double totals[2] = {0};
    array_each (pair, &comparison->pairs) {
        totals[THIS_RUN] += pair->costs[THIS_RUN];
        totals[BASELINE] += pair->costs[BASELINE];
    }
    double of_total = mean_of(comparison, totals, THIS_RUN) - mean_of(comparison, totals, BASELINE);
    int told = 0;
    while (told < MOST_CHANGES && tell_largest(comparison, of_total))
        told++;
    const char *lengths =
        phrase(inquiry, "The run takes %s, against %s in the baseline",
               phrase_amount(inquiry, inquiry->survey->length),
               phrase_amount(inquiry, comparison->surveys[BASELINE]->length * comparison->factor));
    bool is_same_work = !told && sure_change(comparison, totals) == 0;
    if (is_same_work && tell_redivision(comparison, lengths))
        return;
    if (told || is_same_work) {
        inquiry_note(
            inquiry,
            phrase(inquiry, "%s%s.", lengths,
                   told ? "" : ": no procedure changed by more than the noise, or enough to tell"));
        return;
    }
    struct finding finding =
        inquiry_finding(inquiry, of_total > 0 ? FINDING_REGRESSION : FINDING_IMPROVEMENT,
                        NO_PROCEDURE, (struct place){0});
    finding.urgency = IS_CHANGE;
    finding.share = fabs(of_total) / comparison->length;
    finding.text = phrase(inquiry, "%s. The change is spread over many procedures.", lengths);
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CHANGE, NO_PROCEDURE);
    inquiry_tell(inquiry, finding);
}

void change_find(struct inquiry *inquiry)
{
    struct study *study = inquiry->study;
    if (study->run_count != 2 || study->settings.series)
        return;
    struct run *run = &study->runs[BASELINE];
    run->ledger_metric = derive_counterpart(study, inquiry->survey->ledger->metric);
    if (run->ledger_metric == NO_ID) {
        inquiry_note(inquiry, phrase(inquiry, "The baseline has no %s to compare with.",
                                     phrase_metric(inquiry)));
        return;
    }
    struct survey baseline = survey_of(run);
    struct comparison comparison = {
        inquiry,
        {inquiry->survey, &baseline},
        .factor = unit_factor(baseline.metric->unit, inquiry->survey->metric->unit)};
    comparison.length = fmax(inquiry->survey->length, baseline.length * comparison.factor);
    compare(&comparison);
    array_free(&comparison.pairs);
    index_free(&comparison.index);
    survey_free(&baseline);
}
