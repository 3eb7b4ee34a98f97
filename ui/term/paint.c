#include "ui/term/paint.h"

#include "base/scan.h"
#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

struct character {
    wchar_t code;
    int width;   /* in screen columns */
    size_t size; /* in bytes */
};

/* Decodes the next UTF-8 character, or returns "?" if the locale cannot show it. */
static struct character character_at(const char *at)
{
    struct character character = {L'?', 1, 1};
    while ((at[character.size] & 0xc0) == 0x80 && *at & 0x80)
        character.size++;
    wchar_t code;
    if (mbrtowc(&code, at, character.size, &(mbstate_t){0}) == character.size && wcwidth(code) >= 0)
        character = (struct character){code, wcwidth(code), character.size};
    return character;
}

/* Returns the text's width, but stops counting once that exceeds `max_width`. */
static int width_up_to(const char *safe_text, int max_width)
{
    int width = 0;
    for (struct character character; *safe_text && width <= max_width;
         safe_text += character.size) {
        character = character_at(safe_text);
        width += character.width;
    }
    return width;
}

int paint_width(const char *text)
{
    char *safe_text = text_sanitize(text);
    int width = width_up_to(safe_text, INT32_MAX / 2);
    free(safe_text);
    return width;
}

/* Whether the blank joins a number to its unit, as in "2.6 ms". A line should not break there. */
static bool joins_unit(const char *text, size_t blank)
{
    size_t size = strcspn(text + blank + 1, " .,:;");
    /* A unit is one or two letters that end in "s" or "B", except for the word "is". */
    return blank && is_digit(text[blank - 1]) && size && size <= 2 &&
           strchr("sB", text[blank + size]) && text[blank + 1] != 'i';
}

size_t paint_wrap_length(const char *text, int width)
{
    size_t size = 0;
    size_t after_blank = 0;
    while (text[size] && text[size] != '\n') {
        struct character character = character_at(text + size);
        width -= character.width;
        if (width < 0 && size)
            return text[size] == ' ' && !(after_blank && joins_unit(text, size)) ? size + 1
                   : after_blank                                                 ? after_blank
                                                                                 : size;
        size += character.size;
        if (character.code == L' ' && !joins_unit(text, size - 1))
            after_blank = size;
    }
    return size + (text[size] == '\n');
}

static void put_clipped(struct pen *pen, const char *safe_text, int end)
{
    for (struct character character; *safe_text; safe_text += character.size) {
        character = character_at(safe_text);
        if (pen->x + character.width > end)
            return;
        if (character.width)
            move(pen->y, pen->x);
        addnwstr(&character.code, 1);
        pen->x += character.width;
    }
}

void paint(struct pen *pen, enum style style, const char *text)
{
    int end = pen->end < COLS ? pen->end : COLS;
    if (pen->y < 0 || pen->y >= LINES || pen->x < 0 || pen->x >= end)
        return;
    char *safe_text = text_sanitize(text);
    const char *ellipsis = theme_glyphs()->ellipsis;
    int room = end - pen->x;
    int ellipsis_width =
        width_up_to(safe_text, room) > room && room > 3 ? width_up_to(ellipsis, room) : 0;
    /* Faint blanks look like plain ones, but their colour would cost bytes on a slow link. */
    bool is_plain = style == STYLE_FAINT && !safe_text[strspn(safe_text, " ")];
    attrset((int)theme_attributes(is_plain ? STYLE_PLAIN : style));
    move(pen->y, pen->x);
    put_clipped(pen, safe_text, end - ellipsis_width);
    if (ellipsis_width)
        put_clipped(pen, ellipsis, end);
    attrset(A_NORMAL);
    free(safe_text);
}

void paint_format(struct pen *pen, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    paint(pen, style, text);
    free(text);
}

void paint_with_tabs(struct pen *pen, enum style style, const char *text)
{
    enum { TAB_STOP = 8, MAX_PIECE_BYTES = 4096 };
    for (int start = pen->x; *text && pen_room(pen) > 0;) {
        size_t size = strcspn(text, "\t");
        paint_format(pen, style, "%.*s", (int)(size < MAX_PIECE_BYTES ? size : MAX_PIECE_BYTES),
                     text);
        text += size + (text[size] == '\t');
        pen->x += TAB_STOP - (pen->x - start) % TAB_STOP;
    }
}

void paint_right(struct pen *pen, int width, enum style style, const char *text)
{
    int end = clamp(pen->x + width, 0, pen->end);
    struct pen cell = {pen->y, clamp(pen->x + width - paint_width(text), pen->x, end), end};
    paint(&cell, style, text);
    pen->x += width;
}

void paint_fill(struct pen *pen, enum style style, const char *glyph)
{
    for (int count = pen_room(pen); count > 0; count--)
        paint(pen, style, glyph);
}

void paint_erase(struct area area)
{
    for (int line = 0; line < area.height; line++) {
        struct pen pen = pen_in(area, line, 0);
        paint_fill(&pen, STYLE_PLAIN, " ");
    }
}

void paint_bar(struct pen *pen, int width, enum style style, double fraction)
{
    int end = pen->x + width;
    /* A half of a column is drawn once it is more than 60% full. */
    int halves = fraction > 0 ? (int)ceil(fmin(fraction, 1) * 2 * width - 0.6) : 0;
    for (; halves > 0; halves -= 2)
        paint(pen, style, halves > 1 ? theme_glyphs()->bar : theme_glyphs()->half_bar);
    pen->x = end;
}

void paint_title_bar(struct area area, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *title = vformat_text(format, arguments);
    va_end(arguments);
    struct pen pen = pen_in(area, 0, 0);
    enum style rule_style = area.has_focus && theme_has_colour() ? STYLE_FOCUS : STYLE_FAINT;
    enum style title_style = area.has_focus ? STYLE_FOCUS : STYLE_TITLE;
    paint(&pen, rule_style, theme_glyphs()->rule);
    paint_format(&pen, title_style, " %s", title);
    paint(&pen, title_style, " ");
    paint_fill(&pen, rule_style, theme_glyphs()->rule);
    free(title);
}

void paint_selection(struct area area, int line)
{
    struct pen pen = pen_in(area, line, 0);
    attr_t attributes =
        theme_attributes(area.has_focus ? STYLE_SELECTED : STYLE_SELECTED_UNFOCUSED);
    paint(&pen, STYLE_PLAIN, ">");
    if (pen.y >= 0 && area.width > 0)
        mvchgat(pen.y, area.left, area.width, attributes & ~A_COLOR,
                (short)PAIR_NUMBER((int)attributes), NULL);
}

const char *paint_wrapped(struct pen *pen, enum style style, const char *text)
{
    size_t size = paint_wrap_length(text, pen_room(pen));
    int shown = (int)size - (size && (text[size - 1] == '\n' || text[size - 1] == ' '));
    paint_format(pen, style, "%.*s", shown, text);
    return text + size;
}
