/* A *study* is what the views are made from: the profiles of one or more runs, after the user's
 * hiding and selection, together with the derived metrics. A row's values are one array with every
 * metric's columns. */
#pragma once

#include "base/array.h"
#include "classify/events.h"
#include "model/values.h"
#include "study/compare/series.h"
#include "study/interval.h"
#include "study/reduction.h"
#include "study/shapes/shape.h"
#include "study/threads/selection.h"

/* Indexes into a study's runs. THIS_RUN gives the rows their names and places, and the others are
 * compared with it. In a series, THIS_RUN is the last run and BASELINE is the first. */
enum { THIS_RUN, BASELINE };

struct study_settings {
    struct reduction_rules reduction;
    text_list derive;     /* NAME=EXPRESSION */
    text_list activities; /* NAME=REGEX */
    enum per per;
    struct selection selection;
    struct interval_rules time;
    /* The metric whose min, mean and max over the lanes are wanted: "" for the default metric, or
     * NULL for none. */
    const char *imbalance;
    const struct series *series; /* or NULL */
    /* In a series, the name of the metric to follow through the runs, or NULL. */
    const char *followed;
    /* Sort by a time or by cycles, rather than by the profile's default metric. This is set for
     * output that people read, and affects the default columns too. */
    bool prefers_time;
};

/* A copy shares the strings, but has lists of its own. */
struct study_settings study_settings_copy(const struct study_settings *settings);
/* Ignores `series`, `followed`, `prefers_time` and `time.trace`. */
bool study_settings_equal(const struct study_settings *a, const struct study_settings *b);
void study_settings_free(struct study_settings *settings);

enum statistic {
    STATISTIC_VALUE,
    STATISTIC_CHANGE, /* this run minus the baseline */
    STATISTIC_IN_RUN, /* the value in one run of a series; per worker if it adds up */
    STATISTIC_LOSS,   /* the last run of a series minus its ideal value; see loss.h */
    STATISTIC_MINIMUM,
    STATISTIC_MEAN,
    STATISTIC_MAXIMUM,
    STATISTIC_IMBALANCE, /* the maximum minus the mean */
};

static inline bool statistic_is_spread(enum statistic statistic)
{
    return statistic >= STATISTIC_MINIMUM;
}

static inline bool statistic_is_of_series(enum statistic statistic)
{
    return statistic == STATISTIC_IN_RUN || statistic == STATISTIC_LOSS;
}

static inline bool statistic_is_change(enum statistic statistic)
{
    return statistic == STATISTIC_CHANGE || statistic == STATISTIC_LOSS;
}

/* Describes a metric of the study. For example, "time max" is STATISTIC_MAXIMUM of the metric
 * "time" in THIS_RUN. Names are made from this record, and never parsed. */
struct metric_info {
    uint32_t base; /* the metric that this is a statistic of, or else its own number */
    uint32_t run;  /* whose values it holds; THIS_RUN for a change or a loss */
    enum statistic statistic;
    enum { FROM_PROFILE, FROM_USER, FROM_BUILT_IN, FROM_OTHER_METRIC } source;
    uint32_t baseline; /* the metric that holds this one's value in the baseline, or NO_ID */
    bool adds_up;      /* its values can be summed over rows and threads, unlike a ratio */
};

/* The word that follows the base metric's name, such as "change", "max" or "baseline"; or "". */
const char *metric_info_suffix(struct metric_info info);

struct study {
    struct run *runs;
    size_t run_count;
    struct reduction *reduction;
    struct interval *interval;
    struct study_settings settings;
    struct run_context context;

    metric_list metrics;
    ARRAY(struct metric_info) infos; /* by metric */
    id_list listed;                  /* the metrics that users see, in order */
    uint32_t first_metric;           /* the default one to sort by; NO_ID if there are none */
    uint32_t first_spread_metric;    /* min, followed by mean, max and imbalance; or NO_ID */
    uint32_t measured_count; /* how many metrics come from the runs; the study computes the rest */
    /* In a series, the index of the metric with the value in the smallest or oldest run. The
     * metrics for the other runs follow by position, then the ideal value, and then the loss. */
    uint32_t first_series_metric;
    uint32_t loss;                     /* a series' loss metric, or NO_ID */
    struct significance *significance; /* NULL unless runs are compared */
    double *totals;                    /* by column: the values of the total's row */
    text_list warnings;                /* of all runs, and about comparing them */

    const struct progress *progress;
    /* Set when reading threads fails or the user stops long work. Values that were computed since
     * then are invalid. */
    struct error error;
};

/* The profiles must outlive the study. `earlier` is another study of the same profiles to share
 * work with, or NULL. Returns NULL on failure. */
struct study *study_new(const profile_list *profiles, const struct study_settings *settings,
                        const struct study *earlier, const struct progress *progress,
                        struct error *error);
void study_free(struct study *study);
void study_set_progress(struct study *study, const struct progress *progress);

static inline const struct profile *study_profile(const struct study *study)
{
    return study->runs[THIS_RUN].profile;
}

static inline bool study_compares(const struct study *study)
{
    return study->run_count > 1;
}

/* Whether any run's tree is unfolded from a call graph. */
bool study_is_unfolded(const struct study *study);

static inline size_t study_width(const struct study *study)
{
    return column_count(study->metrics.count);
}

/* Finds a listed metric by its name, in any letter case, or by a unique prefix. A statistic such
 * as "time max" needs its full name. Returns NO_ID if there is none. */
uint32_t study_find_metric(const struct study *study, const char *name);
/* Fails with a message that no metric has this name, and lists those that exist. */
bool study_fail_unknown_metric(const struct study *study, const char *name, struct error *error);
/* Whether a formula can refer to the metric as $n, by its position in the list. Built-in metrics,
 * spreads and the metrics of a series come and go with the settings, so they are listed last and
 * can only be referred to by name. */
bool study_is_numbered(const struct study *study, uint32_t metric);

static inline bool study_is_change(const struct study *study, uint32_t column)
{
    return column != CALLS_COLUMN &&
           statistic_is_change(study->infos.items[column_metric(column)].statistic);
}

static inline bool study_is_history(const struct study *study)
{
    return study->settings.series && study->settings.series->kind == SERIES_HISTORY;
}

/* Whether an improvement is worth showing too. In a scaling series, only losses are. */
static inline bool study_shows_improvements(const struct study *study)
{
    return !study->settings.series || study_is_history(study);
}

/* Returns the change or loss that belongs to a metric or to its base metric, or NO_ID. */
uint32_t study_find_change(const struct study *study, uint32_t metric);

struct compared_metrics {
    uint32_t before, now;
};

/* The two metrics that a change or a loss is the difference of. */
struct compared_metrics study_compared(const struct study *study, uint32_t change);

/* Whether higher or lower values of a metric are better. */
enum preference study_preference(const struct study *study, uint32_t metric);

/* The value that is 100% in a column, or NaN if the column has no percentages. */
double study_percent_base(const struct study *study, uint32_t column);

/* The column that holds a row's cost when rows are sorted by this metric, or NO_ID. */
uint32_t study_cost_column(const struct study *study, uint32_t metric);

/* Computes a row's values. `parts` has an entry for each run, which is NULL if that run lacks the
 * row. `parent_values` holds the parent row's values. Returns the ESTIMATED and MERGED marks. */
unsigned study_measure(struct study *study, const struct part *const *parts,
                       const double *parent_values, double *values);

/* Clears the study's error, and drops cached results that it left incomplete. */
void study_recover(struct study *study);

/* Returns a progress meter for long work. If the user stops the work, the study's error is set. */
struct progress_meter study_meter(struct study *study, const char *phase);

/* The rest is for the modules that add metrics. */

/* Makes the name of a metric such as "time max". It lasts as long as the profiles. */
const char *study_make_metric_name(const struct study *study, struct metric_info info);
/* Adds a metric to `listed`, which makes it visible to the user. */
void study_list_metric(struct study *study, uint32_t metric);
/* Adds a metric, lists it unless it is internal, and returns its index. `info.baseline` is ignored,
 * and so is `info.base` unless the source is FROM_OTHER_METRIC. */
uint32_t study_add_metric(struct study *study, struct metric metric, struct metric_info info);
/* Evaluates the study's own formulas for the metrics from `first` up to `end`. */
void study_evaluate(const struct study *study, double *values, uint32_t first, uint32_t end);

/* Returns a new array of `metric` + 1 flags, which marks that metric and all that its formula
 * depends on. */
bool *study_mark_operands(const struct study *study, uint32_t metric);
