/* Decides whether a change exceeds its noise, for the table, the summary, a series and
 * --fail-above. Between two single runs, only the sampling noise is known. Repetitions, and the
 * earlier runs of a history, also show how much whole runs vary. */
#pragma once

#include "study/study.h"

/* A cost in the earlier and in the present run. If either consists of several runs, its cost is
 * their mean. */
struct change {
    double before, now;
    double noise;        /* the largest difference that noise explains; 0 if none is known */
    bool is_significant; /* the difference exceeds the noise, in either direction */
};

/* A cost in each of the earlier runs, oldest first, and then in each of the present ones. */
struct observations {
    const double *values;
    size_t earlier_count, present_count;
    /* The standard deviation that sampling adds to the difference of the means. */
    double sampling_noise;
    bool is_history; /* a step or a drift among the earlier runs does not count as noise */
    /* The fraction of the usual false-alarm rate that is reserved for other tests made at the same
     * time. */
    double reserved_for_others;
};

struct change significance_test(struct observations observations);

/* The cached data of a study that the functions below need. */
struct significance *significance_new(const struct study *study);
void significance_free(struct significance *significance);

/* Tests the row with these values. `column` must belong to a change or loss metric. */
struct change change_of_row(const struct study *study, const double *values, uint32_t column);

/* The same, when many rows are tested at once. They share the usual false-alarm rate (a Bonferroni
 * correction), and `share` is this row's fraction of it. */
struct change change_of_row_among(const struct study *study, const double *values, uint32_t column,
                                  double share);

/* Whether the change or loss in a row's column is within its noise. False for a difference of 0,
 * and for any other kind of column. */
bool change_is_noise(const struct study *study, const double *values, uint32_t column);

/* Whether any row may have noise in that change or loss. */
bool change_has_noise(const struct study *study, uint32_t change);

/* One sentence that says how the noise of a change or loss is estimated. It lasts as long as the
 * profiles. */
const char *change_describe_noise(const struct study *study, uint32_t change);
