/* Which columns show, and which one sorts. */
#pragma once

#include "study/study.h"
#include "ui/term/keys.h"

struct browser;

struct shown_columns {
    id_list metrics, columns;
    bool are_chosen; /* by the user */
    size_t first;    /* the column at the left edge */
};

void shown_columns_free(struct shown_columns *shown);

/* Picks the metrics to show. What the user chose for an earlier study is kept. */
void columns_choose(struct browser *browser, const struct study *earlier);
/* After the metrics or the view changed. */
void columns_rearrange(struct browser *browser);

/* NO_ID is the name. */
void columns_sort_by(struct browser *browser, uint32_t column);
void columns_toggle_imbalance(struct browser *browser);

/* Returns whether the action is one of its own. */
bool columns_act(struct browser *browser, enum action action);
