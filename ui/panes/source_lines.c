#include "ui/panes/source_lines.h"

#include "base/array.h"
#include "present/shorten.h"
#include "ui/panes/margin.h"
#include "ui/term/theme.h"
#include "view/view.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDE_PANE_WIDTH = 100, /* a narrower pane has shorter tabs, and drops the common indentation */
    MAX_TOKEN_BYTES = 4096,
};

static int tab_stop(struct area area)
{
    return area.width < WIDE_PANE_WIDTH ? 4 : 8;
}

/* Draws one line with syntax colours, without its first `shift` columns. */
static void draw_text(struct pen *pen, const struct source *file, const char *at, int shift,
                      int tab_width)
{
    static const enum style styles[] = {[SYNTAX_CODE] = STYLE_PLAIN,
                                        [SYNTAX_COMMENT] = STYLE_FAINT,
                                        [SYNTAX_STRING] = STYLE_STRING};
    for (int column = 0; *at && pen->y >= 0 && pen_room(pen) > 0;) {
        if (*at == '\t' || column < shift) {
            int next = *at == '\t' ? column + tab_width - column % tab_width : column + 1;
            pen->x += clamp(next - shift, 0, next - column);
            column = next;
            /* Skip one UTF-8 character. */
            while ((*++at & 0xc0) == 0x80)
                continue;
            continue;
        }
        enum syntax kind;
        size_t size = source_syntax_at(file, at, &kind);
        size = size < strcspn(at, "\t") ? size : strcspn(at, "\t");
        int start = pen->x;
        paint_format(pen, styles[kind], "%.*s",
                     size < MAX_TOKEN_BYTES ? (int)size : MAX_TOKEN_BYTES, at);
        column += pen->x - start;
        at += size;
    }
}

/* Returns the indentation that all visible lines share, apart from blank and preprocessor lines. A
 * narrow pane drops it, so that the code stays on the screen. Returns 0 for a wide pane. */
static int shared_indent(const struct source *file, int first, struct area area)
{
    int min_indent = area.width < WIDE_PANE_WIDTH ? INT16_MAX : 0;
    for (int line = first; line < first + area.height && line < (int)file->lines.count; line++) {
        const char *at = file->lines.items[line];
        int indent = 0;
        for (; (*at == ' ' || *at == '\t') && indent < min_indent; at++)
            indent += *at == ' ' ? 1 : tab_stop(area) - indent % tab_stop(area);
        min_indent = *at && *at != '#' && indent < min_indent ? indent : min_indent;
    }
    return min_indent == INT16_MAX ? 0 : min_indent;
}

static void draw_text_lines(const struct source *file, struct source_window *window,
                            struct margin margin, struct area area)
{
    int count = (int)file->lines.count;
    int selected = (int)(window->line < (uint32_t)count ? window->line : (uint32_t)count) - 1;
    struct scroll *scroll = &window->scroll;
    if (window->scrolls_to_line)
        scroll->first = selected - area.height * 2 / 5;
    window->scrolls_to_line = false;
    scroll_fit(scroll, count, area.height);
    if (selected >= 0)
        scroll_to(scroll, selected, 1);
    int indent = shared_indent(file, scroll->first, area);
    int digits = scroll->first + area.height < 1000 ? 4 : 6;
    for (int i = 0; i < area.height && scroll->first + i < count; i++) {
        uint32_t line = (uint32_t)(scroll->first + i + 1);
        const char *text = file->lines.items[line - 1];
        struct pen pen = margin_draw(margin, area, i, source_row(file, line));
        paint_format(&pen, STYLE_FAINT, "%*u ", digits, line);
        draw_text(&pen, file, text, window->shift + (*text == '#' ? 0 : indent), tab_stop(area));
        if (line == window->line)
            paint_selection(area, i);
    }
}

/* Draws the reason, and returns the number of lines that it took. */
static int draw_why_no_text(const struct source *file, struct area area)
{
    const char *text =
        !file->recorded_path ? "The profile names no source file for this row."
        : file->path
            ? file->error.text
            : "The file was not found. --source-dir or --source-map=OLD=NEW says where it is.";
    int line = 0;
    while (*text) {
        struct pen pen = pen_in(area, line++, 1);
        text = paint_wrapped(&pen, STYLE_FAINT, text);
    }
    return line;
}

static void draw_without_text(const struct source *file, struct margin margin, struct area area)
{
    int line = draw_why_no_text(file, area);
    ranked_list hot = file->recorded_path && margin.column != NO_ID
                          ? source_hot_lines(file, margin.column)
                          : (ranked_list){0};
    int lines_for_tried_paths = area.height > 8 ? 3 : 0;
    for (size_t at = 0; at < hot.count && line < area.height - lines_for_tried_paths; at++) {
        const struct row *row = source_row(file, hot.items[at].id);
        struct pen pen = margin_draw(margin, area, line++, row);
        paint_format(&pen, STYLE_PLAIN, " line %u", hot.items[at].id);
        char *name = shorten_name(row_facts(file->costs, row).procedure, file->recorded_path,
                                  pen_room(&pen) - 4, theme_glyphs()->ellipsis);
        paint_format(&pen, STYLE_FAINT, " in %s", name);
        free(name);
    }
    array_free(&hot);
    for (size_t at = 0; !file->path && at < file->tried.count; at++) {
        struct pen pen = pen_in(area, line++, 1);
        paint_format(&pen, STYLE_FAINT, "%-7s%s", at ? "" : "Tried:", file->tried.items[at]);
    }
}

void source_lines_draw(const struct source *file, struct source_window *window, uint32_t column,
                       struct area area)
{
    uint32_t unused;
    struct margin margin = {file->costs, column,
                            column == NO_ID ? 0 : source_hottest_line(file, column, NULL, &unused),
                            .shows_change = true};
    if (file->text)
        draw_text_lines(file, window, margin, area);
    else
        draw_without_text(file, margin, area);
}
