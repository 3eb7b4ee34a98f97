#include "study/compare/run_change.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/activity.h"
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
struct member {
    struct run *run;
    uint32_t repeat; /* or NO_ID */
    uint32_t metric; /* of the run's profile */
    double factor;   /* to the study's unit, and to the ideal of a scaling series */
    double period;   /* of its samples, in its own unit */
    uint32_t workers;
    struct run_length length;
    double cost, scale; /* what is being compared is their product; the cost is a sum of samples */
};

struct comparison {
    struct study *study;
    ARRAY(struct member) members; /* the earlier ones first */
    size_t earlier;
};

static uint32_t count_workers(struct study *study, uint32_t run)
{
    return study->settings.series ? loss_count_workers(study, run)
                                  : run_count_workers(&study->runs[run]);
}

static void add_members(struct comparison *comparison, uint32_t at, uint32_t subject)
{
    struct study *study = comparison->study;
    struct run *run = &study->runs[at];
    uint32_t metric = at == THIS_RUN ? subject : derive_counterpart_in(study, at, subject);
    double factor =
        unit_factor(run->profile->metrics.items[metric].unit, study->metrics.items[subject].unit);
    if (study->settings.series && at != THIS_RUN)
        factor *= series_ideal_factor(study->settings.series, study->run_count - 1);
    struct member member = {
        run, NO_ID, metric, factor, noise_period(run, metric), .workers = count_workers(study, at)};
    size_t repeats = run->loaded->repeats.count;
    if (!repeats)
        array_push(&comparison->members, member);
    member.period *= (double)repeats;
    for (member.repeat = 0; member.repeat < repeats; member.repeat++) {
        member.metric = profile_repeat_metric(run->loaded, member.repeat, metric);
        array_push(&comparison->members, member);
    }
}

static struct comparison comparison_of(struct study *study, uint32_t change)
{
    struct comparison comparison = {.study = study};
    uint32_t subject = study->infos.items[change].of;
    size_t end = study_is_history(study) ? study->run_count : BASELINE + 1;
    for (uint32_t at = BASELINE; at < end; at++)
        add_members(&comparison, at, subject);
    comparison.earlier = comparison.members.count;
    add_members(&comparison, THIS_RUN, subject);
    return comparison;
}

/* Compares the costs that the members hold. `other_noise` is a standard deviation. */
static struct change compare(const struct comparison *comparison, double other_noise)
{
    size_t count = comparison->members.count;
    size_t earlier = comparison->earlier;
    double *values = allocate(count, sizeof *values);
    double noise = other_noise;
    for (size_t at = 0; at < count; at++) {
        const struct member *member = &comparison->members.items[at];
        double scale = member->scale * member->factor;
        values[at] = member->cost * scale;
        noise = hypot(noise, noise_of(member->cost, member->period) * scale /
                                 (double)(at < earlier ? earlier : count - earlier));
    }
    struct change change =
        significance_test((struct observations){values, earlier, count - earlier, noise,
                                                .is_history = study_is_history(comparison->study)});
    free(values);
    return change;
}

static struct change compare_per_worker(struct comparison *comparison,
                                        double (*cost)(struct run *run, uint32_t metric))
{
    array_each (member, &comparison->members) {
        member->cost = cost(member->run, member->metric);
        member->scale = 1.0 / member->workers;
    }
    return compare(comparison, 0);
}

static double total_cost(struct run *run, uint32_t metric)
{
    return run->totals[column_of(metric, INCLUSIVE)];
}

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

/* A mean cannot be held against a maximum, so one run that has only its workers' sum decides. */
static struct change compare_longest_workers(struct comparison *comparison)
{
    array_each (member, &comparison->members) {
        if (member->length.is_mean || member->length.workers != member->workers)
            return compare_per_worker(comparison, total_cost);
        member->cost = member->length.longest;
        member->scale = 1;
    }
    return compare(comparison, 0);
}

/* The seconds that one of the study's units stands for, or NaN if elapsed times cannot be compared.
 * Runs may differ in their cycles per second, so one run's rate serves for all. */
static double common_seconds_per_unit(const struct comparison *comparison, uint32_t subject)
{
    /* A run without times tells only how long all its threads took together. */
    bool is_narrowed = !selection_is_all(comparison->study->settings.selection);
    array_each (member, &comparison->members)
        if (!(member->length.elapsed > 0) || (is_narrowed && !member->run->loaded->times.reader))
            return NAN;
    const struct member *last = &array_last(&comparison->members);
    struct run_length present =
        last->repeat == NO_ID ? last->length : run_length(last->run, subject);
    return present.is_elapsed ? present.seconds_per_unit : NAN;
}

/* The time that a worker spends off the CPU depends on the machine's other load, of which samples
 * tell nothing. As much of it as every run has is taken to be noise. */
static struct change compare_elapsed(struct comparison *comparison, double seconds_per_unit)
{
    const char *unit = array_last(&comparison->members)
                           .run->profile->metrics.items[array_last(&comparison->members).metric]
                           .unit;
    double off_cpu = INFINITY;
    array_each (member, &comparison->members) {
        member->cost = member->length.elapsed / seconds_per_unit *
                       unit_factor(unit, member->run->profile->metrics.items[member->metric].unit);
        member->scale = 1;
        off_cpu = fmin(off_cpu, fmax(0, member->cost - member->length.longest) * member->factor);
    }
    bool is_single_pair = comparison->members.count == 2;
    return compare(comparison, is_single_pair ? off_cpu / NOISE_DEVIATIONS : 0);
}

static bool grew(struct change change)
{
    return change.is_significant && change.now > change.before;
}

/* Threads that get a core each finish sooner, but spin where they had to give way. So a faster run
 * has not got worse unless its useful work grew. */
static void excuse_waiting(struct comparison *comparison, struct run_change *whole)
{
    struct change length = whole->measures[RUN_LENGTH];
    bool only_waits_more =
        whole->is_elapsed && length.is_significant && length.now < length.before &&
        (grew(whole->measures[RUN_LONGEST_WORKER]) || grew(whole->measures[RUN_TOTAL])) &&
        !grew(compare_per_worker(comparison, useful_cost));
    for (enum run_measure at = 0; only_waits_more && at < RUN_MEASURES; at++)
        whole->measures[at].is_significant &= !grew(whole->measures[at]);
}

static void compare_lengths(struct study *study, uint32_t change, struct run_change *whole)
{
    struct comparison comparison = comparison_of(study, change);
    array_each (member, &comparison.members) {
        member->length = run_length(member->run, member->metric);
        if (member->repeat != NO_ID)
            member->length.elapsed = member->run->loaded->repeats.items[member->repeat];
    }
    double seconds_per_unit = common_seconds_per_unit(&comparison, study->infos.items[change].of);
    whole->is_elapsed = seconds_per_unit > 0;
    whole->measures[RUN_LONGEST_WORKER] = compare_longest_workers(&comparison);
    whole->measures[RUN_LENGTH] = whole->is_elapsed ? compare_elapsed(&comparison, seconds_per_unit)
                                                    : whole->measures[RUN_LONGEST_WORKER];
    excuse_waiting(&comparison, whole);
    array_free(&comparison.members);
}

static struct change scaled(struct change change, double before, double now)
{
    double values[] = {change.before * before, change.now * now};
    return significance_test((struct observations){
        values, 1, 1, .sampling_noise = change.noise * fmax(before, now) / NOISE_DEVIATIONS});
}

struct run_change study_run_change(struct study *study, uint32_t change)
{
    const struct change unknown = {NAN, NAN, .is_significant = false};
    uint32_t subject = study->infos.items[change].of;
    struct change total = change_of_row(study, study->totals, column_of(change, INCLUSIVE));
    struct run_change whole = {{unknown, unknown, total},
                               .workers_before = count_workers(study, BASELINE),
                               .workers_now = count_workers(study, THIS_RUN)};
    if (!study->infos.items[subject].adds_up)
        return whole;

    /* The values of a series are those of an average worker. */
    struct change mean = total;
    if (study->settings.series)
        total = scaled(mean, whole.workers_now, whole.workers_now);
    else
        mean = scaled(total, 1.0 / whole.workers_before, 1.0 / whole.workers_now);
    whole.measures[RUN_TOTAL] = whole.workers_before == whole.workers_now ? total : unknown;
    if (subject < study_profile(study)->metrics.count)
        compare_lengths(study, change, &whole);
    else /* A formula is not worked out for each worker. */
        whole.measures[RUN_LENGTH] = whole.measures[RUN_LONGEST_WORKER] = mean;
    return whole;
}
