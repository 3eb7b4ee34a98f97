/* The rows and their columns. Drawing touches only the rows that are on the screen. */
#pragma once

#include "ui/pane.h"
#include "ui/term/paint.h"

#include <stdint.h>

struct browser;

extern const struct pane_guide table_guide;

struct table_state {
    int height, width; /* the size of the area for rows, as last drawn */
    int widest_name;   /* the most width a name has needed; kept so that columns stay in place */
    struct {
        uint32_t depth; /* the depth that is drawn at the left edge */
        int step;       /* columns per level, or 0 if not chosen yet */
    } indent;
};

/* Lets the next drawing choose the indentation and the width of the names afresh. Call this after
 * the rows or the screen have changed completely. */
void table_reset_indent(struct table_state *table);

void table_draw(struct browser *browser, struct area area);
