/* The cost, share and heat that are drawn before a line of source or of machine code. */
#pragma once

#include "ui/term/paint.h"
#include "view/view.h"

struct margin {
    const struct view *costs;
    uint32_t column; /* or NO_ID */
    double hottest;
    bool shows_change; /* against the baseline */
};

/* Draws the margin of one line. The row may be NULL. Returns a pen for the rest of the line. */
struct pen margin_draw(struct margin margin, struct area area, int line, const struct row *row);
