#include "findings/survey.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "classify/events.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/noise.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/threads/crew.h"

#include <math.h>
#include <stdlib.h>

struct account survey_account_for(const struct charge *charge)
{
    struct standing standing = charge->standing;
    bool is_routines = standing.activity != ACTIVITY_COMPUTE && standing.routine;
    return (struct account){
        .subject = standing.owner ? standing.owner
                   : is_routines  ? standing.routine
                                  : charge->procedure,
        .activity = standing.activity,
        .routine = standing.routine,
        .caller = standing.caller,
        .site = standing.site,
        .has_owner = standing.owner != NO_PROCEDURE,
        .is_in_team = (standing.marks & STANDS_IN_TEAM) != 0,
    };
}

static void open_accounts(struct survey *survey)
{
    const struct ledger *ledger = survey->ledger;
    struct index index = {0};
    size_t count = ledger->charges.count;
    uint32_t *accounts_of = allocate(count, sizeof *accounts_of);
    for (size_t at = 0; at < count && ledger_goes_on(ledger, at, count); at++) {
        const struct charge *charge = &ledger->charges.items[at];
        double cost = ledger_cost(ledger, survey->run->values, charge);
        accounts_of[at] = NO_ID;
        if (cost == 0 || !isfinite(cost))
            continue;
        struct account account = survey_account_for(charge);
        accounts_of[at] = index_intern(&index, &survey->accounts, &account, cost);
        survey->accounts.items[accounts_of[at]].cost += cost;
        survey->activities[account.activity] += cost;
    }
    survey->charges = buckets_build(accounts_of, failed(ledger->error) ? 0 : count,
                                    sizeof *accounts_of, 0, survey->accounts.count);
    survey->by_subject =
        buckets_by(&survey->accounts, subject, survey->run->profile->procedures.count);
    free(accounts_of);
    index_free(&index);
}

/* As in the rows by activity, compute is what the others leave. */
static void settle_compute(struct survey *survey)
{
    const double rounding = 1e-12;
    double rest = survey->total;
    for (size_t at = 1; at < classifier_count_activities(survey->ledger->classifier); at++)
        rest -= survey->activities[at];
    survey->activities[ACTIVITY_COMPUTE] = fabs(rest) <= rounding * fabs(survey->total) ? 0 : rest;
}

/* Frees the list by thread. */
static double *fold(const struct survey *survey, double *by_thread)
{
    double *by_lane = allocate(survey->lane_count, sizeof *by_lane);
    lanes_fold(&survey->lanes, by_thread, survey->run->loaded->threads.count, by_lane);
    free(by_thread);
    return by_lane;
}

/* Otherwise the run's values are those of its one lane. */
static bool reads_threads(const struct survey *survey)
{
    return survey->lane_count > 1 || survey->lanes.helpers;
}

static void find_workers(struct survey *survey)
{
    struct run *run = survey->run;
    survey->workers = crew_count_workers(run);
    survey->lanes = lanes_make(run->loaded, crew_roles(run), &run->selected, PER_WORKER);
    /* The user may look at helpers alone. */
    if (!survey->lanes.first_threads.count) {
        lanes_free(&survey->lanes);
        survey->lanes = lanes_make(run->loaded, NULL, &run->selected, PER_THREAD);
    }
    survey->lane_count = (uint32_t)survey->lanes.first_threads.count;
    if (survey->metric->no_threads || !run->profile->threads.reader) {
        survey->lane_count = 1;
        survey->lanes.helpers = 0;
    }
}

static void measure_workers(struct survey *survey)
{
    double *totals = allocate(survey->run->loaded->threads.count, sizeof *totals);
    if (reads_threads(survey)) {
        ledger_add_across(survey->ledger, NULL, totals);
        totals = fold(survey, totals);
        survey->length = survey_extremes(survey, totals).most;
    } else {
        double most = survey_statistic(survey, TOTAL_SLOT, INCLUSIVE, "Max");
        *totals = survey->total;
        survey->length_is_mean =
            !(most >= survey->total / survey->workers && most <= survey->total);
        survey->length = survey->length_is_mean ? survey->total / survey->workers : most;
    }
    survey->useful = survey_by_lane(survey, (struct sieve){.activities = OF_WAITING});
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        survey->useful[lane] = fmax(0, totals[lane] - survey->useful[lane]);
    free(totals);
}

struct survey survey_of(struct run *run)
{
    const struct ledger *ledger = crew_ledger(run);
    const struct metric *metric = &run->profile->metrics.items[ledger->metric];
    struct survey survey = {
        run,
        ledger,
        metric,
        .measures_effort = unit_spelt(metric->unit).dimension != DIMENSION_BYTES,
        .period = noise_period(run, ledger->metric),
        .total = ledger_inclusive(ledger, run->values, TOTAL_SLOT),
        .activities = allocate(classifier_count_activities(ledger->classifier), sizeof(double)),
    };
    open_accounts(&survey);
    settle_compute(&survey);
    find_workers(&survey);
    measure_workers(&survey);
    return survey;
}

void survey_free(struct survey *survey)
{
    free(survey->activities);
    array_free(&survey->accounts);
    buckets_free(&survey->by_subject);
    buckets_free(&survey->charges);
    lanes_free(&survey->lanes);
    free(survey->useful);
}

bool sieve_passes(struct sieve sieve, const struct account *account)
{
    unsigned bit =
        account->activity < KNOWN_ACTIVITIES ? 1U << account->activity : OF_USERS_ACTIVITIES;
    return (!sieve.subject || sieve.subject == account->subject) &&
           (!sieve.activities || sieve.activities & bit) &&
           (!sieve.routine || sieve.routine == account->routine) &&
           (!sieve.needs_owner || account->has_owner) &&
           (!sieve.team || (sieve.team == IN_TEAM) == account->is_in_team);
}

/* The next account that passes, or NULL. Start with *step at 0. */
static const struct account *next_account(const struct survey *survey, struct sieve sieve,
                                          uint32_t *step)
{
    struct ids own = buckets_get(&survey->by_subject, sieve.subject);
    while (*step < (sieve.subject ? own.count : survey->accounts.count)) {
        const struct account *account =
            &survey->accounts.items[sieve.subject ? own.at[*step] : *step];
        ++*step;
        if (sieve_passes(sieve, account))
            return account;
    }
    return NULL;
}

static struct ids charges_of(const struct survey *survey, const struct account *account)
{
    return buckets_get(&survey->charges, (uint32_t)(account - survey->accounts.items));
}

double survey_cost(const struct survey *survey, struct sieve sieve)
{
    double cost = 0;
    const struct account *account;
    for (uint32_t step = 0; (account = next_account(survey, sieve, &step));)
        cost += account->cost;
    return cost;
}

double *survey_by_lane(const struct survey *survey, struct sieve sieve)
{
    if (!reads_threads(survey))
        return duplicate(&(double){survey_cost(survey, sieve)}, 1, sizeof(double));
    double *by_thread = allocate(survey->run->loaded->threads.count, sizeof *by_thread);
    const struct account *account;
    for (uint32_t step = 0; (account = next_account(survey, sieve, &step));) {
        struct ids charges = charges_of(survey, account);
        for (uint32_t i = 0; i < charges.count; i++)
            ledger_add_across(survey->ledger, &survey->ledger->charges.items[charges.at[i]],
                              by_thread);
    }
    return fold(survey, by_thread);
}

double survey_mean(const struct survey *survey, struct sieve sieve)
{
    if (!survey->lanes.helpers)
        return survey_cost(survey, sieve) / survey->workers;
    double *costs = survey_by_lane(survey, sieve);
    double mean = survey_extremes(survey, costs).mean;
    free(costs);
    return mean;
}

double *survey_by_subject(const struct survey *survey, struct sieve sieve,
                          const struct values *values)
{
    double *costs = allocate(survey->run->profile->procedures.count, sizeof *costs);
    const struct account *account;
    for (uint32_t step = 0; (account = next_account(survey, sieve, &step));) {
        struct ids charges =
            values == survey->run->values ? (struct ids){0} : charges_of(survey, account);
        costs[account->subject] += charges.count ? 0 : account->cost;
        for (uint32_t i = 0; i < charges.count; i++)
            costs[account->subject] +=
                ledger_cost(survey->ledger, values, &survey->ledger->charges.items[charges.at[i]]);
    }
    return costs;
}

struct values survey_values_of_lane(const struct survey *survey, uint32_t lane)
{
    const struct threads *threads = &survey->run->profile->threads;
    struct values values = {0};
    threads->reader->read_thread(threads->state, survey->lanes.first_threads.items[lane], &values,
                                 survey->ledger->error);
    return values;
}

static uint64_t key_of_account(const struct account *account, enum account_field field)
{
    return field == SAME_SUBJECT   ? account->subject
           : field == SAME_ROUTINE ? account->routine
           : field == SAME_CALLER  ? account->caller
                                   : map_key(account->site.file, account->site.line);
}

struct account survey_leader(const struct survey *survey, struct sieve sieve,
                             enum account_field field)
{
    ARRAY(struct account_group {
        const struct account *largest;
        double cost;
    })
    groups = {0};
    struct map positions = {0};
    const struct account *account;
    for (uint32_t step = 0; (account = next_account(survey, sieve, &step));) {
        uint64_t key = key_of_account(account, field);
        uint32_t position = map_get(&positions, key);
        if (position >= groups.count) {
            position = (uint32_t)groups.count;
            map_put(&positions, key, position);
            array_push(&groups, (struct account_group){account, 0});
        }
        struct account_group *group = &groups.items[position];
        group->largest = account->cost > group->largest->cost ? account : group->largest;
        group->cost += account->cost;
    }
    struct account leader = {0};
    array_each (group, &groups) {
        if (group->cost > leader.cost) {
            leader = *group->largest;
            leader.cost = group->cost;
        }
    }
    array_free(&groups);
    map_free(&positions);
    return leader;
}

struct extremes survey_extremes(const struct survey *survey, const double *by_lane)
{
    struct extremes extremes = {by_lane[0], 0, by_lane[0], 0};
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        extremes.least = fmin(extremes.least, by_lane[lane]);
        extremes.mean += by_lane[lane] / survey->lane_count;
        extremes.top = by_lane[lane] > extremes.most ? lane : extremes.top;
        extremes.most = by_lane[extremes.top];
    }
    return extremes;
}

struct worker_role survey_role(const struct survey *survey, uint32_t lane)
{
    return survey->run->roles[survey->lanes.first_threads.items[lane]];
}

struct thread survey_thread(const struct survey *survey, uint32_t lane)
{
    return profile_thread(survey->run->loaded, survey->lanes.first_threads.items[lane]);
}

double survey_statistic(const struct survey *survey, uint32_t slot, enum side side,
                        const char *word)
{
    const struct run *run = survey->run;
    uint32_t metric = event_statistic_of(&run->profile->metrics, survey->ledger->metric, word);
    if (metric == NO_ID || run->profile->threads.count > 1)
        return NAN;
    struct cost_reader reader = cost_reader_for(run);
    double *row = cost_table_new(&reader);
    cost_table_add(&reader, slot, TAKE_ALL, row);
    run_evaluate(run, row, false);
    double value = row[column_of(metric, side)];
    free(row);
    return value;
}
