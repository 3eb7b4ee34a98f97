#include "ui/panes/page.h"

#include "base/array.h"
#include "base/names.h"
#include "ui/term/paint.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static int label_width(const struct browser *browser)
{
    int width = 0;
    array_each (line, &browser->page.lines)
        width = clamp(paint_width(line->label) + 2, width, COLS * 2 / 5);
    return width;
}

/* Draws the wrapped lines that fall in the area, and returns how many there are in all. */
static int draw_lines(const struct browser *browser, struct area area)
{
    int indent = 2 + label_width(browser);
    int count = 0;
    array_each (line, &browser->page.lines) {
        int y = area.top - browser->page.first;
        int x = line->style == STYLE_TITLE ? 1 : *line->label ? indent : 2;
        if (y + count >= area.top && y + count < area.top + area.height)
            paint(&(struct pen){y + count, 2, COLS}, STYLE_KEY, line->label);
        count += paint_width(line->label) + 2 >= indent;
        const char *at = line->text;
        do {
            bool shows = y + count >= area.top && y + count < area.top + area.height;
            at = paint_wrapped(&(struct pen){shows ? y + count : -1, x, COLS - 1}, line->style, at);
            count++;
        } while (*at);
    }
    return count;
}

static void draw(struct browser *browser, struct area area)
{
    struct area body = {area.top + 1, area.height - 1};
    int count = draw_lines(browser, (struct area){body.top, 0});
    int *first = &browser->page.first;
    *first = clamp(*first, 0, count - body.height);
    browser->rows_area = body;
    draw_lines(browser, body);
    if (count > body.height)
        paint_rule(area.top, "%s, lines %d to %d of %d", browser->page.title, *first + 1,
                   *first + body.height, count);
    else
        paint_rule(area.top, "%s", browser->page.title);
}

int page_distance(enum action action, int height)
{
    enum { ALL_THE_WAY = 1 << 28 };
    int page = clamp(height - 1, 1, height);
    const int distances[ACTION_COUNT] = {
        [ACTION_UP] = -1,
        [ACTION_DOWN] = 1,
        [ACTION_PAGE_UP] = -page,
        [ACTION_PAGE_DOWN] = page,
        [ACTION_FIRST] = -ALL_THE_WAY,
        [ACTION_LAST] = ALL_THE_WAY,
    };
    return distances[action];
}

static bool act(struct browser *browser, enum action action)
{
    int distance = page_distance(action == ACTION_TOGGLE ? ACTION_PAGE_DOWN : action,
                                 browser->rows_area.height);
    browser->page.first = clamp(browser->page.first + distance, 0, INT32_MAX / 2);
    if (action == ACTION_CANCEL || action == ACTION_QUIT || action == ACTION_ENTER ||
        action == ACTION_HELP || action == ACTION_DETAILS || action == ACTION_BACK)
        browser->overlay = NULL;
    return true;
}

static const struct hint hints[] = {
    {ACTION_DOWN, "scroll"}, {ACTION_TOGGLE, "next page"}, {ACTION_QUIT, "close"}, {0}};
static const struct pane page_pane = {draw, act, hints};

void page_open(struct browser *browser, const char *title)
{
    browser->overlay = &page_pane;
    browser->page.title = title;
    browser->page.lines.count = 0;
    browser->page.first = 0;
    names_free(&browser->page.strings);
}

static const char *kept(struct browser *browser, const char *text)
{
    return names_text(&browser->page.strings,
                      names_add(&browser->page.strings, text, strlen(text)));
}

void page_heading(struct browser *browser, const char *text)
{
    if (browser->page.lines.count)
        array_push(&browser->page.lines, (struct page_line){STYLE_PLAIN, "", ""});
    array_push(&browser->page.lines, (struct page_line){STYLE_TITLE, "", kept(browser, text)});
}

void page_add(struct browser *browser, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    if (*text)
        array_push(&browser->page.lines,
                   (struct page_line){STYLE_PLAIN, kept(browser, label), kept(browser, text)});
    free(text);
}
