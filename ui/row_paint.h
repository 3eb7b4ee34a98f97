/* The pieces of a row that the table, the overview and the margins draw alike. */
#pragma once

#include "ui/browser.h"

/* A change is red or green, or faint if it is within the noise. */
enum style row_paint_style(const struct view *view, const struct row *row, uint32_t column);
/* Right-aligns the percentage in `width` columns. A change within the noise shows "noise". */
void row_paint_percent(struct pen *pen, int width, const struct view *view, const struct row *row,
                       uint32_t column);
/* Draws a blank and then the bar. */
void row_paint_bar(struct pen *pen, int width, const struct view *view, const struct row *row,
                   uint32_t column);

/* Marks what the search finds in a name that was painted with this pen. */
void row_paint_match(struct browser *browser, struct pen pen, const struct row *row,
                     const char *name);

/* Returns whether a pane shows the selected row's inclusive or exclusive cost. Returns `otherwise`
 * if a table is sorted by name or by calls. */
enum side row_paint_side(struct browser *browser, enum side otherwise);
