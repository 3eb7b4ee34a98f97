/* Which of a profile's many columns are worth the room on a screen or in a mail. */
#pragma once

#include "view/view.h"

/* The metrics to show without being asked: the one of the order and what was added to it, then a
 * few that have any cost. The caller frees the list. */
id_list columns_usual_metrics(const struct study *study, uint32_t lead);

/* Their columns, the most telling first. `lead` is the side that comes first. */
id_list columns_arrange(const struct study *study, const id_list *metrics, enum side lead);

/* The same for the screen, where columns scroll: those of one metric stand together. */
id_list columns_by_metric(const struct study *study, const id_list *metrics, enum side lead);

/* A new string for people: "time" for "REALTIME (sec):Sum", and "L1 misses" for PAPI_L1_DCM. */
char *column_heading(const struct study *study, uint32_t metric);

/* "inclusive", "exclusive" or "calls". */
const char *column_side_name(uint32_t column);

/* Where nothing calls anything, the inclusive side only repeats the exclusive one. */
bool columns_sides_are_alike(const struct study *study);
