/* Draws the percentages, bars and search matches that the table, the overview and the margins have
 * in common. */
#pragma once

#include "ui/browser.h"

/* Returns the style of a value. A change against the baseline is faint if it is within the noise,
 * and otherwise red or green if the metric has a better direction. */
enum style row_paint_style(const struct view *view, const struct row *row, uint32_t column);
/* Right-aligns the percentage in `width` columns. A change within the noise shows "noise". */
void row_paint_percent(struct pen *pen, int width, const struct view *view, const struct row *row,
                       uint32_t column);
/* Draws a blank and then a bar as long as the value's percentage, in `width` columns in all. */
void row_paint_bar(struct pen *pen, int width, const struct view *view, const struct row *row,
                   uint32_t column);

/* Highlights the part of a name that matches the search. `pen` is where the name was painted. */
void row_paint_match(struct browser *browser, struct pen pen, const struct row *row,
                     const char *name);

/* Returns which of the selected row's costs a pane shows: inclusive or exclusive. Returns
 * `otherwise` if a table is sorted by name or by calls. */
enum side row_paint_side(struct browser *browser, enum side otherwise);
