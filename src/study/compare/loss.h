/* A series follows one metric, its *subject*, through the runs. This module adds metrics for the
 * subject's value in each run, and for its *loss*: the last run's value minus the value that ideal
 * scaling of the first run would give. If the subject can be summed, these values are per worker.
 */
#pragma once

#include "study/study.h"

/* Whether the metric can be a subject. It cannot if it is, or depends on, a statistic of another
 * metric, such as a loss, a spread or the value in one run. */
bool loss_can_be_subject(const struct study *study, uint32_t metric);

/* Returns the subject that a name such as "time", "time #2" or "time loss" refers to, or NO_ID. */
uint32_t loss_find_subject(const struct study *study, const char *name);

/* The default subject: the study's default sort metric, or another if some run lacks that. */
uint32_t loss_default_subject(const struct study *study);

/* Adds the metrics "NAME #N" for each run, and "NAME loss". Fails if `subject` is NO_ID, or if a
 * run lacks it. */
bool loss_add_metrics(struct study *study, uint32_t subject, struct error *error);

/* How many workers the values of a run are divided by. */
uint32_t loss_count_workers(struct study *study, uint32_t run);

/* A row's value in the run at `position`, and the value that ideal scaling of the first run would
 * give there. `position` counts from the smallest or oldest run, unlike the study's runs. */
double loss_value_at(const struct study *study, const double *values, enum side side,
                     size_t position);
double loss_ideal_at(const struct study *study, const double *values, enum side side,
                     size_t position);
