#include "study/study.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "model/expr.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/unit.h"
#include "study/built_in_metrics.h"
#include "study/compare/loss.h"
#include "study/compare/renames.h"
#include "study/compare/significance.h"
#include "study/derive.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/threads/run_cache.h"
#include "study/threads/spread.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct study_settings study_settings_copy(const struct study_settings *settings)
{
    struct study_settings copy = *settings;
    copy.reduction = reduction_rules_copy(&settings->reduction);
    copy.derive = text_list_copy(&settings->derive);
    copy.activities = text_list_copy(&settings->activities);
    return copy;
}

bool study_settings_equal(const struct study_settings *a, const struct study_settings *b)
{
    return reduction_rules_equal(&a->reduction, &b->reduction) &&
           text_lists_equal(&a->derive, &b->derive) &&
           texts_equal(a->selection.threads, b->selection.threads) &&
           texts_equal(a->selection.ranks, b->selection.ranks) &&
           texts_equal(a->imbalance, b->imbalance) && texts_equal(a->time.range, b->time.range) &&
           text_lists_equal(&a->activities, &b->activities) && a->per == b->per;
}

void study_settings_free(struct study_settings *settings)
{
    reduction_rules_free(&settings->reduction);
    array_free(&settings->derive);
    array_free(&settings->activities);
}

const char *metric_info_suffix(struct metric_info info)
{
    static const char *const words[] = {
        [STATISTIC_VALUE] = "",      [STATISTIC_CHANGE] = "change",       [STATISTIC_IN_RUN] = "",
        [STATISTIC_LOSS] = "loss",   [STATISTIC_MINIMUM] = "min",         [STATISTIC_MEAN] = "mean",
        [STATISTIC_MAXIMUM] = "max", [STATISTIC_IMBALANCE] = "imbalance",
    };
    return info.run == THIS_RUN ? words[info.statistic] : "baseline";
}

const char *study_make_metric_name(const struct study *study, struct metric_info info)
{
    if (info.statistic == STATISTIC_IN_RUN)
        return profile_sprintf(study_profile(study), "%s #%zu",
                               study->metrics.items[info.base].name,
                               series_position_of(study->settings.series, info.run) + 1);
    return profile_sprintf(study_profile(study), "%s %s", study->metrics.items[info.base].name,
                           metric_info_suffix(info));
}

static bool deselect_helpers(const struct study *study, const struct profile *loaded,
                             id_list *selected, struct error *error)
{
    struct run full_run = {0};
    if (run_open(&full_run, loaded, loaded, (id_list){0}, study->progress, error)) {
        full_run.context = &(struct run_context){.progress = &study->progress, .error = error};
        full_run.selected = *selected;
        id_list workers = run_without_helpers(&full_run);
        full_run.selected = (id_list){0};
        /* If all threads are selected, an empty list means that none is a helper. Otherwise it
         * means that all selected threads are helpers, and then the selection is left unchanged. */
        if (workers.count || selected->count == loaded->threads.count) {
            array_free(selected);
            *selected = workers;
        }
        run_cache_clear(&full_run);
    }
    run_close(&full_run);
    return !failed(error);
}

static bool select_threads(const struct study *study, const struct profile *loaded, size_t run,
                           id_list *selected, struct error *error)
{
    const struct series *series = study->settings.series;
    const char *label = series ? loaded->path : run == THIS_RUN ? "the profile" : "the baseline";
    if (!selection_is_all(study->settings.selection))
        return selection_resolve(study->settings.selection, loaded, label, selected, error) &&
               (!selection_is_of_workers(study->settings.selection) ||
                deselect_helpers(study, loaded, selected, error));
    if (series)
        array_each (thread, &series->runs.items[series_position_of(series, run)].counted_threads)
            array_push(selected, *thread);
    return true;
}

static bool open_runs(struct study *study, const profile_list *profiles, struct error *error)
{
    if (study->settings.series)
        array_each (warning, &study->settings.series->warnings)
            array_push(&study->warnings, *warning);
    assert(study->reduction);
    study->runs = allocate(profiles->count, sizeof *study->runs);
    for (size_t run = 0; run < profiles->count; run++) {
        const struct profile *loaded = profiles->items[run];
        const struct profile *reduced = study->interval->shown.items[run];
        reduced = reduced ? reduced : study->reduction->reduced.items[run];
        array_each (warning, &loaded->warnings)
            array_push(&study->warnings, *warning);
        id_list selected = {0};
        if (!select_threads(study, loaded, run, &selected, error)) {
            array_free(&selected);
            return false;
        }
        if (!run_open(&study->runs[study->run_count++], loaded, reduced ? reduced : loaded,
                      selected, study->progress, error))
            return false;
        if (study->interval->cut.items[run])
            study->runs[run].cut = study->interval->cut.items[run];
    }
    array_each (warning, &study->interval->warnings)
        array_push(&study->warnings, *warning);
    return true;
}

/* Whether the metric, or its base metric, is a built-in formula or the "trace time" that is added
 * when there is no range of time. */
static bool is_built_in(const struct study *study, uint32_t metric)
{
    uint32_t subject = study->infos.items[metric].base;
    const struct run *run = &study->runs[THIS_RUN];
    return study->infos.items[subject].source == FROM_BUILT_IN ||
           (!study->settings.time.range && subject >= run->loaded->metrics.count &&
            subject < run->profile->metrics.count);
}

bool study_is_numbered(const struct study *study, uint32_t metric)
{
    enum statistic statistic = study->infos.items[metric].statistic;
    return !statistic_is_spread(statistic) && !statistic_is_of_series(statistic) &&
           !is_built_in(study, metric);
}

void study_list_metric(struct study *study, uint32_t metric)
{
    id_list *listed = &study->listed;
    array_push(listed, metric);
    /* A numbered metric moves ahead of all unnumbered ones. */
    size_t at = listed->count - 1;
    for (;
         at && study_is_numbered(study, metric) && !study_is_numbered(study, listed->items[at - 1]);
         at--)
        listed->items[at] = listed->items[at - 1];
    listed->items[at] = metric;
}

uint32_t study_add_metric(struct study *study, struct metric metric, struct metric_info info)
{
    uint32_t at = (uint32_t)study->metrics.count;
    if (info.source != FROM_OTHER_METRIC)
        info.base = at;
    info.baseline = NO_ID;
    array_push(&study->metrics, metric);
    array_push(&study->infos, info);
    if (!metric.internal)
        study_list_metric(study, at);
    return at;
}

static void add_measured_metrics(struct study *study, uint32_t run)
{
    /* A run's columns start with its calls. For each run after the first, an unlisted filler metric
     * provides that column. */
    if (run != THIS_RUN)
        study->runs[run].offset = column_index(
            study_add_metric(study, (struct metric){"", .internal = true}, (struct metric_info){0}),
            EXCLUSIVE);
    const metric_list *metrics = &study->runs[run].profile->metrics;
    for (size_t at = 0; at < metrics->count; at++) {
        struct metric metric = metrics->items[at];
        metric.internal |= run != THIS_RUN;
        study_add_metric(study, metric,
                         (struct metric_info){.run = run, .adds_up = metric_adds_up(metrics, at)});
    }
    study->measured_count = (uint32_t)study->metrics.count;
}

/* Whether `name` is the name of the metric's min, mean, max or imbalance. */
static bool is_spread_metric_name(const struct study *study, uint32_t metric, const char *name)
{
    for (size_t i = 0; i < SPREAD_METRICS; i++)
        if (strcasecmp(name, study_make_metric_name(study, spread_info(metric, i))) == 0)
            return true;
    return false;
}

/* Returns the metric whose spread is asked for by a name such as "time" or "time imbalance". */
static uint32_t find_spread_subject(const struct study *study, const char *name)
{
    uint32_t metric = *name ? study_find_metric(study, name) : study->first_metric;
    for (size_t i = 0; metric == NO_ID && i < study->listed.count; i++)
        if (is_spread_metric_name(study, study->listed.items[i], name))
            metric = study->listed.items[i];
    return metric == NO_ID ? NO_ID : study->infos.items[metric].base;
}

/* Adds the metrics of a series as soon as the followed metric exists. If the next --derive does
 * not parse, it may refer to them, so they are then added at once for the default metric. */
static bool add_series_metrics_when_ready(struct study *study, const char *next_definition,
                                          struct error *error)
{
    const char *name = study->settings.followed;
    if (!study->settings.series || study->loss != NO_ID)
        return true;
    uint32_t subject = name ? loss_find_subject(study, name) : NO_ID;
    if (subject == NO_ID && name && next_definition &&
        derive_check(study, next_definition, &(struct expr_error){0}))
        return true;
    return loss_add_metrics(study, subject == NO_ID ? loss_default_subject(study) : subject, error);
}

/* Min, mean, max and imbalance are added as soon as their metric exists, so later formulas can use
 * them. */
static bool add_derived_metrics(struct study *study, const struct study_settings *settings,
                                struct error *error)
{
    if (study_compares(study) && !settings->series && !derive_changes(study, error))
        return false;
    built_in_add_metrics(study);
    for (size_t next = 0;; next++) {
        if (!add_series_metrics_when_ready(
                study, next < settings->derive.count ? settings->derive.items[next] : NULL, error))
            return false;
        uint32_t subject =
            settings->imbalance ? find_spread_subject(study, settings->imbalance) : NO_ID;
        if (subject != NO_ID && study->first_spread_metric == NO_ID)
            spread_add_metrics(study, subject);
        if (next == settings->derive.count)
            break;
        if (!derive_metric(study, settings->derive.items[next], error))
            return false;
    }
    return !settings->imbalance || !*settings->imbalance || study->first_spread_metric != NO_ID ||
           study_fail_unknown_metric(study, settings->imbalance, error);
}

bool *study_mark_operands(const struct study *study, uint32_t metric)
{
    bool *marked = allocate(metric + 1, sizeof *marked);
    marked[metric] = true;
    for (uint32_t at = metric + 1; at-- > study->measured_count;) {
        const struct expr *formula =
            marked[at] ? study->metrics.items[at].formula[INCLUSIVE] : NULL;
        for (size_t i = 0; formula && i < formula->steps.count; i++) {
            const struct expr_step *step = &formula->steps.items[i];
            if (expr_step_reads_column(step) && step->column != CALLS_COLUMN)
                marked[column_metric(step->column)] = true;
        }
    }
    return marked;
}

void study_evaluate(const struct study *study, double *values, uint32_t first, uint32_t end)
{
    for (uint32_t column = column_count(first); column < column_count(end); column++) {
        const struct expr *formula =
            study->metrics.items[column_metric(column)].formula[column_side(column)];
        if (formula)
            values[column] = expr_evaluate(formula, values, study->totals);
    }
}

/* Computes the study's own metrics for a row. `part` is NULL both for the total and for a row that
 * this run lacks. */
static void complete_values(struct study *study, const struct part *part, bool is_total,
                            double *values)
{
    uint32_t count = (uint32_t)study->metrics.count;
    uint32_t spread_start =
        study->first_spread_metric == NO_ID ? count : study->first_spread_metric;
    study_evaluate(study, values, study->measured_count, spread_start);
    if (spread_start < count)
        spread_fill_columns(study, part, is_total, values);
    study_evaluate(study, values, spread_start, count);
}

static void find_totals(struct study *study)
{
    study->totals = allocate(study_width(study), sizeof *study->totals);
    for (size_t run = 0; run < study->run_count; run++)
        memcpy(study->totals + study->runs[run].offset, study->runs[run].totals,
               column_count(study->runs[run].profile->metrics.count) * sizeof *study->totals);
    complete_values(study, NULL, true, study->totals);
}

static void set_first_metrics_of_runs(struct study *study)
{
    for (uint32_t run = 0; run < study->run_count && study->first_metric != NO_ID; run++)
        study->runs[run].first_metric = derive_comparable_metric(study, run, study->first_metric);
}

static bool check_activities(const profile_list *profiles, const text_list *activities,
                             struct error *error)
{
    array_each (definition, activities)
        if (!reduction_check_pattern(profiles, strchr(*definition, '=') + 1, error))
            return false;
    return true;
}

static void set_context(struct study *study, const struct study *earlier)
{
    const struct study_settings *settings = &study->settings;
    study->context =
        (struct run_context){{settings->activities, .own_code = settings->reduction.own_code},
                             settings->per,
                             &study->progress,
                             &study->error};
    for (size_t at = 0; at < study->run_count; at++) {
        struct run *run = &study->runs[at];
        run->context = &study->context;
        run->ledger_metric = run_choose_metric(run, true);
        if (earlier)
            run_cache_inherit(run, &earlier->runs[at]);
    }
}

struct study *study_new(const profile_list *profiles, const struct study_settings *settings,
                        const struct study *earlier, const struct progress *progress,
                        struct error *error)
{
    assert(profiles->count > 0);
    struct study *study = allocate(1, sizeof *study);
    study->first_spread_metric = study->loss = NO_ID;
    study->progress = progress;
    study->settings = study_settings_copy(settings);
    study->reduction = reduction_acquire(profiles, &settings->reduction,
                                         earlier ? earlier->reduction : NULL, progress, error);
    if (study->reduction)
        study->interval = interval_acquire(profiles, study->reduction, settings->time,
                                           earlier ? earlier->interval : NULL, progress, error);
    if (study->interval && check_activities(profiles, &settings->activities, error) &&
        open_runs(study, profiles, error)) {
        for (uint32_t run = 0; run < study->run_count; run++)
            add_measured_metrics(study, run);
        study->first_metric = run_choose_metric(&study->runs[THIS_RUN], settings->prefers_time);
        set_context(study, earlier);
        if (add_derived_metrics(study, settings, error)) {
            set_first_metrics_of_runs(study);
            renames_find(study);
            find_totals(study);
            study->significance = study_compares(study) ? significance_new(study) : NULL;
        }
    }
    if (failed(&study->error)) {
        *error = study->error;
        error->is_about_input = true;
    }
    if (!failed(error))
        return study;
    study_free(study);
    return NULL;
}

void study_free(struct study *study)
{
    if (!study)
        return;
    for (size_t at = study->measured_count; at < study->metrics.count; at++)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            expr_free(study->metrics.items[at].formula[side]);
    for (size_t run = 0; run < study->run_count; run++) {
        run_cache_clear(&study->runs[run]);
        run_close(&study->runs[run]);
    }
    study_settings_free(&study->settings);
    free(study->runs);
    interval_release(study->interval);
    reduction_release(study->reduction);
    array_free(&study->metrics);
    array_free(&study->infos);
    array_free(&study->listed);
    array_free(&study->warnings);
    significance_free(study->significance);
    free(study->totals);
    free(study);
}

void study_set_progress(struct study *study, const struct progress *progress)
{
    study->progress = study->interval->progress = progress;
}

bool study_is_unfolded(const struct study *study)
{
    for (size_t run = 0; run < study->run_count; run++)
        if (study->runs[run].shape->is_unfolded)
            return true;
    return false;
}

void study_recover(struct study *study)
{
    study->error = (struct error){0};
    for (size_t run = 0; run < study->run_count; run++)
        if (study->runs[run].is_cache_invalid)
            run_cache_clear(&study->runs[run]);
}

struct progress_meter study_meter(struct study *study, const char *phase)
{
    return (struct progress_meter){study->progress, phase, &study->error, .fraction = -1};
}

uint32_t study_find_metric(const struct study *study, const char *name)
{
    uint32_t caseless_match = NO_ID;
    uint32_t prefix_match = NO_ID;
    size_t prefix_matches = 0;
    array_each (at, &study->listed) {
        const char *candidate = study->metrics.items[*at].name;
        if (strcmp(candidate, name) == 0)
            return *at;
        if (caseless_match == NO_ID && strcasecmp(candidate, name) == 0)
            caseless_match = *at;
        /* The prefix "cy" selects a measured "cycles", although it also fits the built-in "cycle
         * estimate". */
        if (*name && study->infos.items[*at].base == *at &&
            !(prefix_matches && is_built_in(study, *at)) &&
            strncasecmp(candidate, name, strlen(name)) == 0) {
            prefix_match = *at;
            prefix_matches++;
        }
    }
    return caseless_match == NO_ID && prefix_matches == 1 ? prefix_match : caseless_match;
}

bool study_fail_unknown_metric(const struct study *study, const char *name, struct error *error)
{
    enum { MAX_NAMES_SHOWN = 12 };
    char names[1024] = "none";
    size_t used = 0;
    for (size_t i = 0; i < study->listed.count && i <= MAX_NAMES_SHOWN && used < sizeof names; i++)
        used += (size_t)snprintf(
            names + used, sizeof names - used, "%s%s", i ? ", " : "",
            i < MAX_NAMES_SHOWN ? study->metrics.items[study->listed.items[i]].name : "...");
    return fail(error, "no metric is named '%s'; there are: %s", name, names);
}

enum preference study_preference(const struct study *study, uint32_t metric)
{
    uint32_t subject = study->infos.items[metric].base;
    const struct metric *definition = &study->metrics.items[subject];
    bool is_cost = study->infos.items[subject].adds_up ||
                   unit_parse(definition->unit).dimension == DIMENSION_TIME ||
                   (study->infos.items[subject].source == FROM_PROFILE &&
                    event_meaning(definition) != MEANS_UNKNOWN);
    return event_preference(definition->name, is_cost);
}

uint32_t study_find_change(const struct study *study, uint32_t metric)
{
    for (uint32_t at = study->measured_count; metric != NO_ID && at < study->metrics.count; at++)
        if (statistic_is_change(study->infos.items[at].statistic) &&
            study->infos.items[at].base == study->infos.items[metric].base)
            return at;
    return NO_ID;
}

struct compared_metrics study_compared(const struct study *study, uint32_t change)
{
    uint32_t subject = study->infos.items[change].base;
    /* The loss directly follows the last run's value and the ideal value. */
    return change == study->loss
               ? (struct compared_metrics){change - 1, change - 2}
               : (struct compared_metrics){study->infos.items[subject].baseline, subject};
}

double study_percent_base(const struct study *study, uint32_t column)
{
    if (column == CALLS_COLUMN)
        return NAN;
    uint32_t metric = column_metric(column);
    struct metric_info info = study->infos.items[metric];
    if (study->metrics.items[metric].no_percent || !info.adds_up)
        return NAN;
    if (info.statistic == STATISTIC_CHANGE)
        metric = study_compared(study, metric).before;
    else if (info.statistic == STATISTIC_LOSS)
        metric = study_compared(study, metric).now;
    double base = study->totals[column_index(metric, INCLUSIVE)];
    return base != 0 ? base : NAN;
}

uint32_t study_cost_column(const struct study *study, uint32_t metric)
{
    if (metric == NO_ID || !study->infos.items[study->infos.items[metric].base].adds_up)
        metric = study->first_metric;
    else if (metric == study->loss)
        metric = study_compared(study, metric).now;
    else if (study->infos.items[metric].run == THIS_RUN &&
             study->infos.items[metric].statistic != STATISTIC_IN_RUN)
        metric = study->infos.items[metric].base;
    if (metric == NO_ID)
        return NO_ID;
    return column_index(metric,
                        study->metrics.items[metric].lacks_side[INCLUSIVE] ? EXCLUSIVE : INCLUSIVE);
}

unsigned study_measure(struct study *study, const struct part *const *parts,
                       const double *parent_values, double *values)
{
    unsigned marks = 0;
    for (size_t at = 0; at < study->run_count; at++) {
        const struct run *run = &study->runs[at];
        struct cost_reader reader = cost_reader_for(run);
        double *run_values = values + study->runs[at].offset;
        cost_table_clear(&reader, run_values);
        unsigned run_marks = parts[at]
                                 ? methods_for_part(run, parts[at])
                                       ->measure(&reader, parts[at],
                                                 parent_values + study->runs[at].offset, run_values)
                                 : 0;
        run_evaluate(run, run_values, run_marks & MERGED);
        marks |= run_marks;
    }
    complete_values(study, parts[THIS_RUN], false, values);
    return marks;
}
