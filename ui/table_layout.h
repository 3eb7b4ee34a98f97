/* How the table's width is divided. The leading columns stand before the names, so that a number is
 * beside its name at any width. The others follow the names. */
#pragma once

#include "ui/browser.h"

enum { MAX_TABLE_COLUMNS = 40, PERCENT_WIDTH = 7, BAR_WIDTH = 9 };

/* The position and headings of one column of numbers. */
struct cell_layout {
    uint32_t column;  /* the index into a row's values */
    int start, width; /* in screen columns; the width includes the percentage and the bar */
    bool has_percent, has_bar;
    bool shows_percent_only;      /* only the percentage is shown, for lack of room */
    char title[80], subtitle[40]; /* the heading's two lines; neighbours share an equal title */
};

struct table_layout {
    int name_start, name_width;
    int spark_start, spark_width; /* a series' sparkline, which plots the row over the runs */
    size_t count, leading_count;  /* the number of cells, and how many of them precede the names */
    struct cell_layout cells[MAX_TABLE_COLUMNS];
};

struct table_layout table_lay_out(struct browser *browser);
/* If any columns follow the names, narrows the names to at most this width, and moves those columns
 * to the left. */
void table_narrow_names(struct table_layout *layout, int width);

static inline int cell_value_width(const struct cell_layout *cell)
{
    return cell->width - (cell->has_percent ? PERCENT_WIDTH : 0) - (cell->has_bar ? BAR_WIDTH : 0);
}
