#include "ui/panes/page.h"

#include "base/array.h"
#include "base/names.h"
#include "ui/pane.h"
#include "ui/prompt.h"
#include "ui/term/paint.h"
#include "ui/term/scroll.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINE_WIDTH = 120 };

struct page_line {
    enum style style;
    const char *label, *text; /* either may be "" */
};

struct page {
    struct browser *browser;
    const char *title;
    enum action opened_by; /* the same action closes the page */
    ARRAY(struct page_line) lines;
    struct names strings;
    struct scroll scroll;
    const char *search_text; /* if not NULL, only lines with this text are shown */
};

static int label_width(const struct page *page)
{
    int width = 0;
    array_each (line, &page->lines)
        width = clamp(paint_width(line->label) + 2, width, COLS * 2 / 5);
    return width;
}

static bool is_line_shown(const struct page *page, const struct page_line *line)
{
    return !page->search_text ||
           (line->style != STYLE_TITLE && (strcasestr(line->label, page->search_text) ||
                                           strcasestr(line->text, page->search_text)));
}

/* Draws the wrapped lines that fall in the area, and returns how many there are in all. */
static int draw_lines(const struct page *page, struct area area)
{
    int indent = 2 + label_width(page);
    int count = 0;
    array_each (line, &page->lines) {
        if (!is_line_shown(page, line))
            continue;
        struct pen pen = pen_in(area, count - page->scroll.first, 2);
        paint(&pen, STYLE_KEY, line->label);
        /* A label that is too long for its column gets a line of its own. */
        count += paint_width(line->label) + 2 >= indent;
        const char *at = line->text;
        do {
            pen = pen_in(area, count++ - page->scroll.first,
                         line->style == STYLE_TITLE ? 1
                         : *line->label             ? indent
                                                    : 2);
            pen.end = clamp(pen.end - 1, 0, MAX_LINE_WIDTH);
            at = paint_wrapped(&pen, line->style, at);
        } while (*at);
    }
    return count;
}

static void draw(void *state, struct area area)
{
    struct page *page = state;
    struct area body = area_below(area, 1);
    int count = draw_lines(page, (struct area){.width = body.width});
    scroll_fit(&page->scroll, count, body.height);
    draw_lines(page, body);
    if (page->search_text)
        paint_title_bar(area, "%s: %s with \"%s\"", page->title, count ? "the lines" : "no line",
                        page->search_text);
    else if (count > body.height)
        paint_title_bar(area, "%s, lines %d to %d of %d", page->title, page->scroll.first + 1,
                        page->scroll.first + body.height, count);
    else
        paint_title_bar(area, "%s", page->title);
}

static void set_search(struct browser *browser, const char *text)
{
    struct page *page = browser->overlay->state;
    page->search_text = *text ? text : NULL;
    page->scroll.first = 0;
}

static bool accept_search(struct browser *browser, const char *text)
{
    set_search(browser, text);
    return true;
}

static void cancel_search(struct browser *browser)
{
    set_search(browser, "");
}

static bool act(void *state, enum action action)
{
    static const struct prompt search_prompt = {"/", accept_search, set_search,
                                                .cancel = cancel_search};
    struct page *page = state;
    scroll_by(&page->scroll, scroll_distance(action, page->scroll.height));
    if (action == ACTION_SEARCH)
        prompt_open(page->browser, &search_prompt, page->search_text);
    else if (action == ACTION_CANCEL && page->search_text)
        page->search_text = NULL;
    else if (action == page->opened_by)
        pane_close(page->browser, &page->browser->overlay);
    else
        return false;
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
    {ACTION_CANCEL, "close"}, {ACTION_DOWN, "scroll"}, {ACTION_SEARCH, "search"}, {0}};
static const struct pane_guide guide = {"A page of text", "The arrows scroll it.", hints};
static const struct pane_methods methods = {draw, act, &guide, .free = free_page};

struct page *page_open(struct browser *browser, const char *title, enum action opened_by)
{
    struct page *page = allocate(1, sizeof *page);
    *page = (struct page){browser, title, .opened_by = opened_by};
    pane_open(browser, &browser->overlay, &methods, page);
    return page;
}

static const char *intern(struct page *page, const char *text)
{
    return names_text(&page->strings, names_add(&page->strings, text, strlen(text)));
}

void page_heading(struct page *page, const char *text)
{
    if (page->lines.count)
        array_push(&page->lines, (struct page_line){STYLE_PLAIN, "", ""});
    array_push(&page->lines, (struct page_line){STYLE_TITLE, "", intern(page, text)});
}

void page_add(struct page *page, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    if (*text)
        array_push(&page->lines,
                   (struct page_line){STYLE_PLAIN, intern(page, label), intern(page, text)});
    free(text);
}
