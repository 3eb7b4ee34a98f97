/* Draws the lines of a source file, each with its cost in the margin. */
#pragma once

#include "ui/term/paint.h"
#include "ui/term/scroll.h"
#include "view/source.h"

struct source_window {
    uint32_t line; /* the selected line, counted from 1; or 0 */
    struct scroll scroll;
    int shift;            /* the columns that are scrolled out at the left */
    bool scrolls_to_line; /* the next drawing brings `line` near the middle */
};

/* Draws the window's lines with the costs of `column`, which may be NO_ID. If the file has no text,
 * draws the reason, its costliest lines and the paths that were tried. */
void source_lines_draw(const struct source *file, struct source_window *window, uint32_t column,
                       struct area area);
