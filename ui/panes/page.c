#include "ui/panes/page.h"

#include "base/array.h"
#include "base/names.h"
#include "ui/pane.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

struct page_line {
    enum style style;
    const char *label, *text; /* either may be "" */
};

struct page {
    struct browser *browser;
    const char *title;
    ARRAY(struct page_line) lines;
    struct names strings;
    struct scroll scroll;
};

static int label_width(const struct page *page)
{
    int width = 0;
    array_each (line, &page->lines)
        width = clamp(paint_width(line->label) + 2, width, COLS * 2 / 5);
    return width;
}

/* Draws the wrapped lines that fall in the area, and returns how many there are in all. */
static int draw_lines(const struct page *page, struct area area)
{
    int indent = 2 + label_width(page);
    int count = 0;
    array_each (line, &page->lines) {
        int y = area.top - page->scroll.first;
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

static void draw(void *state, struct area area)
{
    struct page *page = state;
    struct area body = {area.top + 1, area.height - 1};
    int count = draw_lines(page, (struct area){body.top, 0});
    scroll_fit(&page->scroll, count, body.height);
    draw_lines(page, body);
    if (count > body.height)
        paint_rule(area.top, "%s, lines %d to %d of %d", page->title, page->scroll.first + 1,
                   page->scroll.first + body.height, count);
    else
        paint_rule(area.top, "%s", page->title);
}

static bool act(void *state, enum action action)
{
    struct page *page = state;
    scroll_by(&page->scroll, scroll_distance(action == ACTION_TOGGLE ? ACTION_PAGE_DOWN : action,
                                             page->scroll.height));
    if (action == ACTION_CANCEL || action == ACTION_QUIT || action == ACTION_ENTER ||
        action == ACTION_HELP || action == ACTION_DETAILS || action == ACTION_BACK)
        pane_close(page->browser, &page->browser->overlay);
    return true;
}

static void free_page(void *state)
{
    struct page *page = state;
    array_free(&page->lines);
    names_free(&page->strings);
    free(page);
}

static const struct hint hints[] = {
    {ACTION_DOWN, "scroll"}, {ACTION_TOGGLE, "next page"}, {ACTION_QUIT, "close"}, {0}};
static const struct pane_methods methods = {draw, act, hints, .free = free_page};

struct page *page_open(struct browser *browser, const char *title)
{
    struct page *page = allocate(1, sizeof *page);
    *page = (struct page){browser, .title = title};
    pane_open(browser, &browser->overlay, &methods, page);
    return page;
}

static const char *kept(struct page *page, const char *text)
{
    return names_text(&page->strings, names_add(&page->strings, text, strlen(text)));
}

void page_heading(struct page *page, const char *text)
{
    if (page->lines.count)
        array_push(&page->lines, (struct page_line){STYLE_PLAIN, "", ""});
    array_push(&page->lines, (struct page_line){STYLE_TITLE, "", kept(page, text)});
}

void page_add(struct page *page, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    if (*text)
        array_push(&page->lines,
                   (struct page_line){STYLE_PLAIN, kept(page, label), kept(page, text)});
    free(text);
}
