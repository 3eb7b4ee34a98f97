#include "study/compare/run_change.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/loss.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"
#include "study/derive.h"
#include "study/ledger.h"
#include "study/study.h"
#include "study/threads/run_cache.h"
#include "study/threads/run_length.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>

/* One of the runs that are compared, or one repetition of it. */
struct observed_run {
    struct run *run;
    uint32_t repeat; /* or NO_ID */
    uint32_t metric; /* its number in the run's profile */
    double factor;   /* converts to the study's unit, and scales ideally in a scaling series */
    double period;   /* the sampling period, in the run's own unit */
    uint32_t workers;
    struct run_length length;
    /* The cost is in the run's own unit, which the sampling noise is estimated from. The scale is
     * 1 / workers for a mean per worker, and otherwise 1. */
    double cost, scale;
};

struct comparison {
    struct study *study;
    ARRAY(struct observed_run) runs; /* the earlier ones first */
    size_t earlier_count;
};

static uint32_t count_workers(struct study *study, uint32_t run)
{
    return study->settings.series ? loss_count_workers(study, run)
                                  : run_count_workers(&study->runs[run]);
}

static void add_observed(struct comparison *comparison, uint32_t at, uint32_t subject)
{
    struct study *study = comparison->study;
    struct run *run = &study->runs[at];
    uint32_t metric = at == THIS_RUN ? subject : derive_counterpart_in(study, at, subject);
    double factor =
        unit_factor(run->profile->metrics.items[metric].unit, study->metrics.items[subject].unit);
    if (study->settings.series && at != THIS_RUN)
        factor *= series_ideal_factor(study->settings.series, study->run_count - 1);
    struct observed_run observed = {
        run, NO_ID, metric, factor, noise_period(run, metric), .workers = count_workers(study, at)};
    size_t repeats = run->loaded->repeat_seconds.count;
    if (!repeats)
        array_push(&comparison->runs, observed);
    /* The mean of n repetitions has 1/n of their period, so this restores that of one. */
    observed.period *= (double)repeats;
    for (observed.repeat = 0; observed.repeat < repeats; observed.repeat++) {
        observed.metric = profile_repeat_metric(run->loaded, observed.repeat, metric);
        array_push(&comparison->runs, observed);
    }
}

static struct comparison make_comparison(struct study *study, uint32_t change)
{
    struct comparison comparison = {.study = study};
    uint32_t subject = study->infos.items[change].base;
    size_t end = study_is_history(study) ? study->run_count : BASELINE + 1;
    for (uint32_t at = BASELINE; at < end; at++)
        add_observed(&comparison, at, subject);
    comparison.earlier_count = comparison.runs.count;
    add_observed(&comparison, THIS_RUN, subject);
    return comparison;
}

/* Compares cost * scale * factor of the earlier runs with that of the present ones.
 * `other_noise` is a standard deviation, which is combined with the sampling noise. */
static struct change compare_costs(const struct comparison *comparison, double other_noise)
{
    size_t count = comparison->runs.count;
    size_t earlier_count = comparison->earlier_count;
    double *values = allocate(count, sizeof *values);
    double noise = other_noise;
    for (size_t at = 0; at < count; at++) {
        const struct observed_run *observed = &comparison->runs.items[at];
        double scale = observed->scale * observed->factor;
        values[at] = observed->cost * scale;
        noise =
            hypot(noise, noise_of(observed->cost, observed->period) * scale /
                             (double)(at < earlier_count ? earlier_count : count - earlier_count));
    }
    struct change change =
        significance_test((struct observations){values, earlier_count, count - earlier_count, noise,
                                                .is_history = study_is_history(comparison->study)});
    free(values);
    return change;
}

static struct change compare_per_worker(struct comparison *comparison,
                                        double (*cost)(struct run *run, uint32_t metric))
{
    array_each (observed, &comparison->runs) {
        observed->cost = cost(observed->run, observed->metric);
        observed->scale = 1.0 / observed->workers;
    }
    return compare_costs(comparison, 0);
}

static double total_cost(struct run *run, uint32_t metric)
{
    return run->totals[column_index(metric, INCLUSIVE)];
}

/* The total without communication, threading and idling. */
static double useful_cost(struct run *run, uint32_t metric)
{
    const struct run_context *context = run->context;
    struct ledger *ledger =
        ledger_new(run, &context->rules, metric, *context->progress, context->error);
    double cost = total_cost(run, metric);
    array_each (charge, &ledger->charges) {
        uint32_t activity = charge->frame_class.activity;
        if (activity == ACTIVITY_COMMUNICATION || activity == ACTIVITY_THREADING ||
            activity == ACTIVITY_IDLE)
            cost -= ledger_cost(ledger, run->values, charge);
    }
    ledger_free(ledger);
    return cost;
}

/* Compares the totals of the busiest workers. If any run lacks the totals of its single workers,
 * the means are compared instead, since a mean cannot be compared with a maximum. */
static struct change compare_longest_workers(struct comparison *comparison)
{
    array_each (observed, &comparison->runs) {
        if (observed->length.is_mean || observed->length.workers != observed->workers)
            return compare_per_worker(comparison, total_cost);
        observed->cost = observed->length.longest;
        observed->scale = 1;
    }
    return compare_costs(comparison, 0);
}

/* The seconds that one of the study's units stands for, or NaN if elapsed times cannot be compared.
 * Runs may differ in their cycles per second, so one run's rate serves for all. */
static double common_seconds_per_unit(const struct comparison *comparison, uint32_t subject)
{
    /* Without a timeline (struct times), only the whole run's elapsed time is known, and not that
     * of the selected threads. */
    bool has_selection = !selection_is_all(comparison->study->settings.selection);
    array_each (observed, &comparison->runs)
        if (!(observed->length.elapsed > 0) ||
            (has_selection && !observed->run->loaded->times.reader))
            return NAN;
    const struct observed_run *last = &array_last(&comparison->runs);
    struct run_length present =
        last->repeat == NO_ID ? last->length : run_length(last->run, subject);
    return present.is_elapsed ? present.seconds_per_unit : NAN;
}

/* Time off the CPU depends on the machine's other load, which samples do not show. So when two
 * single runs are compared, the smaller of their times off the CPU counts as noise. */
static struct change compare_elapsed(struct comparison *comparison, double seconds_per_unit)
{
    const char *unit = array_last(&comparison->runs)
                           .run->profile->metrics.items[array_last(&comparison->runs).metric]
                           .unit;
    double off_cpu = INFINITY;
    array_each (observed, &comparison->runs) {
        observed->cost =
            observed->length.elapsed / seconds_per_unit *
            unit_factor(unit, observed->run->profile->metrics.items[observed->metric].unit);
        observed->scale = 1;
        off_cpu =
            fmin(off_cpu, fmax(0, observed->cost - observed->length.longest) * observed->factor);
    }
    bool is_single_pair = comparison->runs.count == 2;
    return compare_costs(comparison, is_single_pair ? off_cpu / NOISE_DEVIATIONS : 0);
}

static bool grew(struct change change)
{
    return change.is_significant && change.now > change.before;
}

/* A run that gets more cores finishes sooner, but may use more CPU time because its waiting threads
 * spin. So a faster run counts as worse only if its useful work has grown. */
static void ignore_extra_waiting(struct comparison *comparison, struct run_change *result)
{
    struct change length = result->measures[RUN_LENGTH];
    bool only_waits_more =
        result->is_elapsed && length.is_significant && length.now < length.before &&
        (grew(result->measures[RUN_LONGEST_WORKER]) || grew(result->measures[RUN_TOTAL])) &&
        !grew(compare_per_worker(comparison, useful_cost));
    for (enum run_measure at = 0; only_waits_more && at < RUN_MEASURE_COUNT; at++)
        result->measures[at].is_significant &= !grew(result->measures[at]);
}

static void compare_lengths(struct study *study, uint32_t change, struct run_change *result)
{
    struct comparison comparison = make_comparison(study, change);
    array_each (observed, &comparison.runs) {
        observed->length = run_length(observed->run, observed->metric);
        if (observed->repeat != NO_ID)
            observed->length.elapsed =
                observed->run->loaded->repeat_seconds.items[observed->repeat];
    }
    double seconds_per_unit = common_seconds_per_unit(&comparison, study->infos.items[change].base);
    result->is_elapsed = seconds_per_unit > 0;
    result->measures[RUN_LONGEST_WORKER] = compare_longest_workers(&comparison);
    result->measures[RUN_LENGTH] = result->is_elapsed
                                       ? compare_elapsed(&comparison, seconds_per_unit)
                                       : result->measures[RUN_LONGEST_WORKER];
    ignore_extra_waiting(&comparison, result);
    array_free(&comparison.runs);
}

static struct change scale_change(struct change change, double before_factor, double now_factor)
{
    double values[] = {change.before * before_factor, change.now * now_factor};
    return significance_test((struct observations){
        values, 1, 1,
        .sampling_noise = change.noise * fmax(before_factor, now_factor) / NOISE_DEVIATIONS});
}

struct run_change study_run_change(struct study *study, uint32_t change)
{
    const struct change unknown = {NAN, NAN, .is_significant = false};
    uint32_t subject = study->infos.items[change].base;
    struct change total = change_of_row(study, study->totals, column_index(change, INCLUSIVE));
    struct run_change result = {{unknown, unknown, total},
                                .workers_before = count_workers(study, BASELINE),
                                .workers_now = count_workers(study, THIS_RUN)};
    if (!study->infos.items[subject].adds_up)
        return result;

    /* The values of a series are those of an average worker. */
    struct change mean = total;
    if (study->settings.series)
        total = scale_change(mean, result.workers_now, result.workers_now);
    else
        mean = scale_change(total, 1.0 / result.workers_before, 1.0 / result.workers_now);
    result.measures[RUN_TOTAL] = result.workers_before == result.workers_now ? total : unknown;
    if (subject < study_profile(study)->metrics.count)
        compare_lengths(study, change, &result);
    else /* The study's formulas are not evaluated for each worker, so the mean stands in. */
        result.measures[RUN_LENGTH] = result.measures[RUN_LONGEST_WORKER] = mean;
    return result;
}
