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

/* Scrolls as little as possible. If the cursor has jumped far, it is placed so that rows are
 * visible above and below it. */
static void scroll_to_cursor(struct tab *tab, int height)
{
    struct view *view = tab->view;
    int above = 0;
    struct row *row = tab->cursor;
    while (row && row != tab->first_visible && above++ < height + 3)
        row = chain_previous(view, row);
    if (!row || row != tab->first_visible) {
        bool is_just_above_window = false;
        row = tab->cursor;
        for (int i = 0; row && i < 3; i++)
            is_just_above_window |=
                tab->first_visible && (row = chain_next(view, row)) == tab->first_visible;
        /* Leave room above the cursor for its ancestors, which matter more than later rows. */
        above = is_just_above_window
                    ? 0
                    : clamp(shown_depth(view, tab->cursor), height * 2 / 3, height - 3);
    }
    above = clamp(above, 0, height - 1);

    int below = 0;
    for (row = tab->cursor; above + below + 1 < height && (row = chain_next(view, row));)
        below++;
    tab->first_visible = tab->cursor;
    step_back(view, &tab->first_visible, height - 1 - below);
}

table_lines table_window_lines(struct tab *tab, int height)
{
    struct view *view = tab->view;
    tab->cursor = chain_last(view, tab->cursor);
    tab->first_visible = chain_last(view, tab->first_visible);
    scroll_to_cursor(tab, height);
    table_lines lines = {0};
    struct table_line line = {tab->first_visible, shown_depth(view, tab->first_visible)};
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
    uint32_t cursor_depth = 0;
    array_each (line, lines) {
        uint32_t depth = (uint32_t)line->depth;
        shallowest = depth < shallowest ? depth : shallowest;
        deepest = depth > deepest ? depth : deepest;
        cursor_depth = line->row == current_tab(browser)->cursor ? depth : cursor_depth;
    }
    uint32_t room = (uint32_t)columns;
    uint32_t left_depth = browser->table.indent.depth;
    uint32_t visible_levels =
        browser->table.indent.step ? room / (uint32_t)browser->table.indent.step : 0;
    bool shows_all = shallowest >= left_depth && deepest <= left_depth + visible_levels;
    bool shows_cursor = cursor_depth >= left_depth &&
                        cursor_depth + (cursor_depth < deepest) <= left_depth + visible_levels;
    /* If the rows would not fit even at one column per level, it is enough that the cursor does. */
    if (browser->table.indent.step && (shows_all || (shows_cursor && deepest - shallowest > room)))
        return;

    browser->table.indent.step = 2 * (deepest - shallowest) <= room ? 2 : 1;
    visible_levels = room / (uint32_t)browser->table.indent.step;
    if (deepest <= visible_levels)
        left_depth = 0;
    else if (deepest - shallowest <= visible_levels)
        left_depth =
            shallowest -
            (uint32_t)clamp((int)(visible_levels - (deepest - shallowest)) / 2, 0, (int)shallowest);
    else
        left_depth =
            (uint32_t)clamp((int)cursor_depth + 1 + (int)visible_levels / 4 - (int)visible_levels,
                            (int)shallowest, (int)(deepest - visible_levels));
    browser->table.indent.depth = left_depth < cursor_depth ? left_depth : cursor_depth;
}
