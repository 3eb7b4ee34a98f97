/* Which columns show, and which one sorts. */
#pragma once

#include "ui/browser.h"

/* Picks the metrics to show. What the user chose for an earlier study is kept. */
void columns_choose(struct browser *browser, const struct study *earlier);
/* After the metrics or the view changed. */
void columns_rearrange(struct browser *browser);

/* NO_ID is the name. */
void columns_sort_by(struct browser *browser, uint32_t column);
void columns_toggle_imbalance(struct browser *browser);

/* Returns whether the action is one of its own. */
bool columns_act(struct browser *browser, enum action action);
