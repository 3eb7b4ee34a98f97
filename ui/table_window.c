#include "ui/table_window.h"

#include "base/array.h"
#include "ui/term/paint.h"
#include "view/chain.h"

static int shown_depth(struct view *view, struct row *row)
{
    int depth = 0;
    while ((row = chain_parent(view, row)))
        depth++;
    return depth;
}

/* Moves the row back by at most this many rows. */
static void step_back(struct view *view, struct row **row, int rows)
{
    for (struct row *earlier; rows > 0 && (earlier = chain_previous(view, *row)); rows--)
        *row = earlier;
}

/* Scrolls by as little as it can; after a jump, the cursor gets rows on both sides. */
static void scroll_to_cursor(struct tab *tab, int height)
{
    struct view *view = tab->view;
    int above = 0;
    struct row *row = tab->cursor;
    while (row && row != tab->first && above++ < height + 3)
        row = chain_previous(view, row);
    if (!row || row != tab->first) {
        bool just_above = false;
        row = tab->cursor;
        for (int i = 0; row && i < 3; i++)
            just_above |= tab->first && (row = chain_next(view, row)) == tab->first;
        /* The cursor's ancestors matter more than the rows after it. */
        above = just_above ? 0 : clamp(shown_depth(view, tab->cursor), height * 2 / 3, height - 3);
    }
    above = clamp(above, 0, height - 1);

    int below = 0;
    for (row = tab->cursor; above + below + 1 < height && (row = chain_next(view, row));)
        below++;
    tab->first = tab->cursor;
    step_back(view, &tab->first, height - 1 - below);
}

table_lines table_window_lines(struct tab *tab, int height)
{
    struct view *view = tab->view;
    tab->cursor = chain_last(view, tab->cursor);
    tab->first = chain_last(view, tab->first);
    scroll_to_cursor(tab, height);
    table_lines lines = {0};
    struct table_line line = {tab->first, shown_depth(view, tab->first)};
    while (line.row && (int)lines.count < height) {
        array_push(&lines, line);
        struct row *next = chain_next(view, line.row);
        const struct row *parent = next ? chain_parent(view, next) : line.row;
        for (line.depth++; line.row && line.row != parent; line.row = chain_parent(view, line.row))
            line.depth--;
        line.row = next;
    }
    return lines;
}

/* The indentation shifts only when it must, since that redraws every row. */
void table_window_indent(struct browser *browser, const table_lines *lines, int columns)
{
    uint32_t shallowest = UINT32_MAX;
    uint32_t deepest = 0;
    uint32_t cursor = 0;
    array_each (line, lines) {
        uint32_t depth = (uint32_t)line->depth;
        shallowest = depth < shallowest ? depth : shallowest;
        deepest = depth > deepest ? depth : deepest;
        cursor = line->row == current_tab(browser)->cursor ? depth : cursor;
    }
    uint32_t room = (uint32_t)columns;
    uint32_t left = browser->table.indent.depth;
    uint32_t levels = browser->table.indent.step ? room / (uint32_t)browser->table.indent.step : 0;
    bool shows_all = shallowest >= left && deepest <= left + levels;
    bool shows_cursor = cursor >= left && cursor + (cursor < deepest) <= left + levels;
    if (browser->table.indent.step && (shows_all || (shows_cursor && deepest - shallowest > room)))
        return;

    browser->table.indent.step = 2 * (deepest - shallowest) <= room ? 2 : 1;
    levels = room / (uint32_t)browser->table.indent.step;
    if (deepest <= levels)
        left = 0;
    else if (deepest - shallowest <= levels)
        left = shallowest -
               (uint32_t)clamp((int)(levels - (deepest - shallowest)) / 2, 0, (int)shallowest);
    else
        left = (uint32_t)clamp((int)cursor + 1 + (int)levels / 4 - (int)levels, (int)shallowest,
                               (int)(deepest - levels));
    browser->table.indent.depth = left < cursor ? left : cursor;
}
