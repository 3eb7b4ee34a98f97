/* Chooses which of a profile's many columns to show on the screen or in a short report. */
#pragma once

#include "view/view.h"

/* Lists the metrics to show by default: the sort metric and those derived from it, and then a few
 * others that have a cost. A series has its loss and each run's value instead of those others. The
 * caller frees the list. */
id_list columns_default_metrics(const struct study *study, uint32_t sort_metric);

/* Lists the metrics' columns, the most useful first. A metric's `first_side` usually comes
 * before its other side. The caller frees the list. */
id_list columns_arrange(const struct study *study, const id_list *metrics, enum side first_side);

/* Like columns_arrange, but keeps each metric's columns together, since the screen can scroll. */
id_list columns_by_metric(const struct study *study, const id_list *metrics, enum side first_side);

/* Returns a new string: "time" for "REALTIME (sec):Sum", or "L1 misses" for PAPI_L1_DCM. */
char *column_heading(const struct study *study, uint32_t metric);

/* Returns "inclusive", "exclusive" or "calls". */
const char *column_side_name(uint32_t column);

/* Whether inclusive and exclusive costs are equal, because the profile has neither call stacks nor
 * nested timers. */
bool columns_sides_are_alike(const struct study *study);
