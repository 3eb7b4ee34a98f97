/* The keys that choose which columns are shown, and which one the rows are sorted by. */
#pragma once

#include "study/study.h"
#include "ui/term/keys.h"

struct browser;

struct shown_columns {
    id_list metrics, columns; /* the shown metrics, and the table's columns from left to right */
    bool are_chosen;          /* the user has chosen the metrics */
    size_t first;             /* the index in `columns` of the leftmost one on the screen */
};

void shown_columns_free(struct shown_columns *shown);

/* Picks the metrics to show. `old_study` is the study that was just replaced, or NULL. If the user
 * chose the metrics for it, those are kept, and default metrics that it lacked are added. */
void columns_choose(struct browser *browser, const struct study *old_study);
/* Rebuilds the list of columns. Call this after the metrics or the view have changed. */
void columns_rearrange(struct browser *browser);

/* A column of NO_ID sorts by name. */
void columns_sort_by(struct browser *browser, uint32_t column);
/* Shows or hides the columns with the sort metric's minimum, mean, maximum and imbalance. */
void columns_toggle_imbalance(struct browser *browser);

/* Returns whether it handled the action. */
bool columns_act(struct browser *browser, enum action action);
