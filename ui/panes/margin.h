/* The margin before a line of source or machine code: its change against a baseline, its cost, its
 * percentage, and a small bar that compares it with the costliest line. */
#pragma once

#include "ui/term/paint.h"
#include "view/view.h"

struct margin {
    const struct view *costs; /* the view that has a row for each line */
    uint32_t column;          /* the cost to show; NO_ID for no margin */
    double hottest;           /* the cost of the costliest line */
    bool shows_change;        /* the change is shown if there is a baseline */
};

/* Draws the margin on one line of the area. `row` has that line's costs, or is NULL. Returns a pen
 * for the rest of the line. */
struct pen margin_draw(struct margin margin, struct area area, int line, const struct row *row);
