/* The metrics that follow one metric through the runs of a series: its value in each, and its loss.
 */
#pragma once

#include "study/study.h"

/* Whether each run may have a value of it. */
bool loss_can_follow(const struct study *study, uint32_t metric);

/* The metric that a name such as "time", "time #2" or "time loss" is about, if it can be followed;
 * else NO_ID. */
uint32_t loss_find_subject(const struct study *study, const char *name);

/* The study's first metric, or another that every run has. */
uint32_t loss_usual_subject(const struct study *study);

/* Fails if a run lacks the subject. */
bool loss_add_metrics(struct study *study, uint32_t subject, struct error *error);

/* How many workers the values of a run are divided by. */
uint32_t loss_count_workers(struct study *study, uint32_t run);

/* A row's value in the run at a position, and what it would be if the first run's scaled ideally.
 */
double loss_value_at(const struct study *study, const double *values, enum side side,
                     size_t position);
double loss_ideal_at(const struct study *study, const double *values, enum side side,
                     size_t position);
