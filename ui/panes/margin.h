/* The cost, share and heat that stand before a line of source or of machine code. */
#pragma once

#include "ui/term/paint.h"
#include "view/view.h"

enum { MARGIN_COST_END = 10 };

/* The row may be NULL. Returns a pen for the rest of the line. */
struct pen margin_draw(int y, bool is_current, const struct view *costs, const struct row *row,
                       uint32_t column, double hottest);
