#include "ui/footer.h"

#include "base/memory.h"
#include "base/path.h"
#include "present/number.h"
#include "present/shorten.h"
#include "ui/actions.h"
#include "ui/find.h"
#include "ui/focus.h"
#include "ui/pane.h"
#include "ui/term/keys.h"
#include "ui/term/line_edit.h"
#include "ui/term/paint.h"
#include "ui/term/theme.h"
#include "view/search.h"
#include "view/source.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct hint search_hints[] = {
    {ACTION_NEXT_MATCH, "next"},
    {ACTION_PREVIOUS_MATCH, "previous"},
    {ACTION_CALLERS, "callers"},
    {ACTION_CANCEL, "end"},
    {0},
};
static const struct hint back_hints[] = {{ACTION_BACK, "back"}, {0}};
static const struct hint pane_hints[] = {{ACTION_NEXT_PANE, "next pane"}, {0}};
static const struct hint global_hints[] = {
    {ACTION_COMMANDS, "commands"}, {ACTION_HELP, "help"}, {ACTION_QUIT, "quit"}, {0}};

/* Draws as many hints as fit. */
static void draw_hints(struct browser *browser, struct pen *pen, const struct hint *hint)
{
    for (; hint->action; hint++) {
        if (action_why_not(browser, hint->action))
            continue;
        struct key_name name = action_key_name(hint->action);
        int start = pen->x;
        if (paint_width(name.text) + paint_width(hint->word) + 3 > pen_room(pen))
            return;
        paint_format(pen, STYLE_KEY, " %s", name.text);
        paint_format(pen, STYLE_PLAIN, " %s ", hint->word);
        browser_add_target(browser, start, pen,
                           (struct click_target){.kind = TARGET_ACTION, .number = hint->action});
    }
}

/* Returns a new string, such as "match 2 of 7, together 12.5%". */
static char *search_summary(struct browser *browser, struct search *search)
{
    struct row *cursor = current_tab(browser)->cursor;
    if (!search->count)
        return format_text("no match");
    char *count =
        cursor && row_matches(search->matchers, cursor)
            ? format_text("match %u of %u", search_rank(search, cursor) + 1, search->count)
            : format_text("%u match%s", search->count, search->count == 1 ? "" : "es");
    struct share share = browser->finder.share;
    if (isnan(share.fraction))
        return count;
    char *with_share =
        format_text("%s, %s %s%s", count, share.own_only ? "their own cost" : "together",
                    share.estimated ? "~" : "", number_percent(share.fraction).text);
    free(count);
    return with_share;
}

static void draw_key_bar(struct browser *browser)
{
    enum { GLOBAL_HINTS_WIDTH = 28 };
    struct pen pen = pen_on_line(LINES - 1);
    struct search *search = browser->overlay ? NULL : find_current_search(browser);
    if (search) {
        char *summary = search_summary(browser, search);
        struct pen text = {pen.y, 0, clamp(COLS - paint_width(summary) - 3, COLS / 4, COLS)};
        paint_format(&text, STYLE_KEY, " /%s", browser->finder.text);
        pen.x = text.x;
        paint_format(&pen, search->count ? STYLE_TITLE : STYLE_WARNING, "  %s ", summary);
        free(summary);
    }
    /* Reserve room for the global hints. A narrow screen leaves out the pane's hints instead. */
    bool is_wide = COLS >= 2 * GLOBAL_HINTS_WIDTH;
    pen.end -= is_wide && !search ? GLOBAL_HINTS_WIDTH : 0;
    if (!browser->overlay && !search &&
        (browser->history.count || current_tab(browser)->view->top->level))
        draw_hints(browser, &pen, back_hints);
    if (!browser->overlay && !search && focus_can_step(browser))
        draw_hints(browser, &pen, pane_hints);
    if (search || is_wide)
        draw_hints(browser, &pen, search ? search_hints : focus_guide(browser)->hints);
    pen.end = COLS;
    draw_hints(browser, &pen, global_hints);
}

static void draw_selected_row(struct browser *browser, int y)
{
    const struct tab *tab = current_tab(browser);
    if (!tab->cursor || browser->overlay || in_overview(browser))
        return;
    struct row_facts facts = row_facts(tab->view, tab->cursor);
    struct pen pen = {y, 1, COLS};
    const char *ellipsis = theme_glyphs()->ellipsis;
    char *name = shorten_name(facts.name, facts.file, pen_room(&pen), ellipsis);
    paint(&pen, STYLE_TITLE, name);
    free(name);
    if (*facts.procedure) {
        name = shorten_name(facts.procedure, facts.file, pen_room(&pen) - 4, ellipsis);
        paint_format(&pen, STYLE_PLAIN, " in %s", name);
        free(name);
    } else if (source_is_file_name(facts.file) && facts.kind != KIND_FILE &&
               facts.kind != KIND_LINE) {
        paint_format(&pen, STYLE_PLAIN, "  %s%s%.0u", path_basename(facts.file),
                     facts.line ? ":" : "", facts.line);
    }
    if (*facts.module && facts.kind != KIND_MODULE &&
        paint_width(path_basename(facts.module)) + 2 <= pen_room(&pen))
        paint_format(&pen, STYLE_PLAIN, "  %s", path_basename(facts.module));
}

/* Draws the message so that it ends on line `last_y`. Returns the number of lines. */
static int draw_message(const struct browser *browser, int last_y, int max_lines)
{
    int count = 0;
    for (const char *at = browser->message; *at && count < max_lines;
         at += paint_wrap_length(at, COLS - 1))
        count++;
    paint_erase((struct area){last_y - count + 1, count, .width = COLS});
    const char *at = browser->message;
    for (int y = last_y - count + 1; y < last_y; y++)
        at = paint_wrapped(&(struct pen){y, 1, COLS}, browser->message_style, at);
    paint(&(struct pen){last_y, 1, COLS}, browser->message_style, at);
    return count;
}

/* Returns the column of the cursor. */
static int draw_prompt(struct browser *browser)
{
    struct pen pen = pen_on_line(LINES - 1);
    paint_format(&pen, STYLE_KEY, " %s", browser->prompt->label);
    struct search *search =
        browser->finder.text && strcmp(browser->finder.text, browser->typing.line.text) == 0
            ? find_current_search(browser)
            : NULL;
    int cursor = line_edit_paint(&browser->typing.line, &pen);
    if (search) {
        char *summary = search_summary(browser, search);
        paint_format(&pen, search->count ? STYLE_TITLE : STYLE_WARNING, "   %s", summary);
        free(summary);
    }
    return cursor;
}

/* Draws the message beside an arrow that points down at this column of the prompt. */
static void draw_message_at_cursor(const struct browser *browser, int y, int column)
{
    const char *pointer = theme_glyphs()->descending;
    int width = paint_width(browser->message);
    if (column + 2 + width <= COLS || column <= width)
        paint_format(&(struct pen){y, column, COLS}, browser->message_style, "%s %s", pointer,
                     browser->message);
    else
        paint_format(&(struct pen){y, column - width - 1, COLS}, browser->message_style, "%s %s",
                     browser->message, pointer);
}

int footer_min_height(const struct browser *browser)
{
    return in_overview(browser) || browser->overlay ? 1 : 2;
}

int footer_draw(struct browser *browser, int max_lines)
{
    enum { MAX_MESSAGE_LINES = 5 };
    const struct prompt *prompt = browser->prompt;
    int cursor = 0;
    if (prompt)
        cursor = draw_prompt(browser);
    else
        draw_key_bar(browser);

    int lines = 2;
    int y = max_lines > 1 ? LINES - 2 : -1; /* -1 is off the screen */
    bool has_advice =
        prompt && prompt->advice && (!browser->typing.line.text[0] || !prompt->preview);
    if (browser->is_message_at_cursor || has_advice)
        paint_erase((struct area){y, 1, .width = COLS});
    if (browser->message && browser->is_message_at_cursor)
        draw_message_at_cursor(browser, y, cursor);
    else if (browser->message && *browser->message)
        lines = 1 + draw_message(browser, y, clamp(max_lines - 1, 0, MAX_MESSAGE_LINES));
    else if (has_advice)
        paint(&(struct pen){y, 1, COLS}, STYLE_PLAIN, prompt->advice);
    else if (prompt && prompt->has_selectable_list)
        lines = 1;
    else
        draw_selected_row(browser, y);
    if (prompt && prompt->draw_list)
        prompt->draw_list(browser, LINES - 1 - lines, max_lines - lines);
    return cursor;
}
