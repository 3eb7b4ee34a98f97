/* How the screen's width is divided between the names and the columns. */
#pragma once

#include "ui/browser.h"

enum { MOST_CELLS = 40, PERCENT_WIDTH = 7, BAR_WIDTH = 7 };

struct cell_layout {
    uint32_t column;
    int start, width; /* with the percentage and the bar */
    bool has_percent, has_bar;
    bool lacks_value;             /* its percentage has to do */
    char title[80], subtitle[40]; /* neighbours share an equal title */
};

struct table_layout {
    int name_width;
    int spark_start, spark_width; /* in a series */
    size_t count;
    struct cell_layout cells[MOST_CELLS];
};

struct table_layout table_lay_out(struct browser *browser);

static inline int cell_value_width(const struct cell_layout *cell)
{
    return cell->width - (cell->has_percent ? PERCENT_WIDTH : 0) - (cell->has_bar ? BAR_WIDTH : 0);
}
