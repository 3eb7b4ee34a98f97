/* Metrics that are formulas of others: the user's own, and the change since a baseline. */
#pragma once

#include "base/memory.h"
#include "study/study.h"

/* For each metric that both runs have, adds the metrics "NAME baseline" and "NAME change". Fails if
 * the runs have no metric in common. */
bool derive_changes(struct study *study, struct error *error);

/* Adds a metric from NAME=EXPRESSION. */
bool derive_metric(struct study *study, const char *definition, struct error *error);

/* Whether derive_metric would accept the definition. The offset in `mistake` counts from the start
 * of the definition. */
bool derive_check(const struct study *study, const char *definition, struct expr_error *mistake);

/* The NAME of a definition, as a new string. */
char *derive_parse_name(const char *definition);

/* Sets a metric's formulas from a printf format, in which $N is the study's metric N counted from
 * 0. If `like` has no inclusive or no exclusive values, neither has the new metric. */
void derive_set_formulas(const struct study *study, struct metric *metric,
                         const struct metric *like, const char *format, ...) PRINTF_LIKE(4, 5);

/* For a metric that is a formula, adds "NAME baseline" and "NAME change", if the baseline has its
 * operands. Does nothing for a single run or a series. */
void derive_add_formula_change(struct study *study, uint32_t metric);

/* Returns the index, in the baseline's profile, of the metric that `metric` is compared with, or
 * NO_ID. */
uint32_t derive_counterpart(const struct study *study, uint32_t metric);

/* Like derive_counterpart, but for any run, and even if the units cannot be converted. */
uint32_t derive_counterpart_in(const struct study *study, uint32_t run, uint32_t metric);

/* Finds the metric of `run` that corresponds to a measured metric of THIS_RUN, and returns its
 * index in the study. Returns NO_ID if there is none, or if its unit cannot be converted. */
uint32_t derive_comparable_metric(const struct study *study, uint32_t run, uint32_t metric);
