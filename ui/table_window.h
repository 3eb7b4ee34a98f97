/* Which of the table's rows are on the screen, and how far they are indented. */
#pragma once

#include "base/array.h"
#include "ui/browser.h"

struct table_line {
    struct row *row;
    int depth; /* a folded chain of calls (chain.h) counts as one level */
};

typedef ARRAY(struct table_line) table_lines;

/* Scrolls so that the cursor is visible, and returns the visible lines as a new list. The tab must
 * have a cursor. */
table_lines table_window_lines(struct tab *tab, int height);

/* Sets the table's indentation, which may take up to this many columns. */
void table_window_indent(struct browser *browser, const table_lines *lines, int columns);
