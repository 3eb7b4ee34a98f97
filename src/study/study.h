/* What the views are made from: a profile and perhaps its baseline, narrowed and extended as the
 * user asked. A row's values are one array with every metric's columns. */
#pragma once

#include "base/array.h"
#include "model/values.h"
#include "study/part.h"

enum { THIS_RUN, BASELINE, RUNS };

typedef ARRAY(const char *) text_list;

struct study_settings {
    text_list hide;   /* patterns */
    text_list derive; /* NAME=EXPRESSION */
    uint32_t thread;  /* or NO_ID */
    /* The metric to spread over the threads, or "" for the first one, or NULL. */
    const char *imbalance;
};

enum metric_source {
    FROM_PROFILE,
    FROM_USER,
    FROM_BASELINE,
    FROM_CHANGE,
    FROM_MINIMUM, /* these four follow each other in the list of metrics too */
    FROM_MEAN,
    FROM_MAXIMUM,
    FROM_IMBALANCE,
};

struct metric_role {
    enum metric_source source;
    uint32_t of;       /* the metric that it says something about, or else itself */
    uint32_t baseline; /* or NO_ID */
    bool adds_up;
};

struct study {
    struct run runs[RUNS];
    size_t run_count;
    uint32_t offsets[RUNS]; /* where each run's own columns start */
    uint32_t thread;

    metric_list metrics;
    ARRAY(struct metric_role) roles;
    id_list listed;          /* the metrics that users see, in order */
    uint32_t first_metric;   /* the one to sort by; NO_ID if there are none */
    uint32_t minimum;        /* the first of the four that spread a metric, or NO_ID */
    uint32_t measured_count; /* the runs' metrics; the later ones are the study's own */
    double *totals;

    const struct progress *progress;
    /* Set when reading threads fails or the user stops long work. Values made meanwhile are void.
     */
    struct error trouble;
};

/* `baseline` may be NULL. Both must outlive the study. NULL on failure. */
struct study *study_new(struct profile *profile, struct profile *baseline,
                        const struct study_settings *settings, const struct progress *progress,
                        struct error *error);
void study_free(struct study *study);

static inline const struct profile *study_profile(const struct study *study)
{
    return study->runs[THIS_RUN].profile;
}

static inline size_t study_width(const struct study *study)
{
    return column_count(study->metrics.count);
}

/* A listed metric by its name, in another letter case, or by a start that only it has. Or NO_ID. */
uint32_t study_find_metric(const struct study *study, const char *name);
bool study_fail_on_metric(const struct study *study, const char *name, struct error *error);

/* Whether a formula can name it by its place in the list. The spread comes and goes, so it stands
 * last and has no numbers. */
static inline bool study_is_numbered(const struct study *study, uint32_t metric)
{
    return study->roles.items[metric].source < FROM_MINIMUM;
}

static inline bool study_is_change(const struct study *study, uint32_t column)
{
    return column != CALLS_COLUMN &&
           study->roles.items[column_metric(column)].source == FROM_CHANGE;
}

/* What a column's percentage is of, or NaN. */
double study_percent_base(const struct study *study, uint32_t column);

/* The column that tells what a row costs when the order is by this metric, or NO_ID. */
uint32_t study_cost_column(const struct study *study, uint32_t metric);

/* Either part may be NULL. `above` holds the parent row's values. Returns the part's marks. */
unsigned study_measure(struct study *study, const struct part *const parts[RUNS],
                       const double *above, double *values);

/* Reports on long work. False once the user has stopped it, or there is other trouble. */
bool study_goes_on(struct study *study, const char *phase, double fraction);

/* For the modules that add metrics. */
void study_list_metric(struct study *study, uint32_t metric);
uint32_t study_add_metric(struct study *study, struct metric metric, struct metric_role role);
/* Works out the study's own formulas for the metrics from `first` up to `end`. */
void study_evaluate(const struct study *study, double *values, uint32_t first, uint32_t end);
