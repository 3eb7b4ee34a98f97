/* The one way for text to reach the screen: made inert, and clipped by columns. */
#pragma once

#include "base/memory.h"
#include "ui/term/theme.h"

/* Writes on line `y` from `x` on, and never at or past `end`. */
struct pen {
    int y, x, end;
};

struct area {
    int top, height, left, width;
    bool has_focus;
};

/* On one of its lines, counted from its top; one outside it gets no paint. */
static inline struct pen pen_in(struct area area, int line, int indent)
{
    return (struct pen){line >= 0 && line < area.height ? area.top + line : -1, area.left + indent,
                        area.left + area.width};
}

static inline struct area area_below(struct area area, int lines)
{
    area.top += lines;
    area.height -= lines;
    return area;
}

static inline bool area_holds(struct area area, int x, int y)
{
    return y >= area.top && y < area.top + area.height && x >= area.left &&
           x < area.left + area.width;
}

static inline struct pen pen_on_line(int y)
{
    return (struct pen){y, 0, COLS};
}

static inline int pen_room(const struct pen *pen)
{
    return pen->end - pen->x;
}

static inline int clamp(int value, int least, int most)
{
    return value > most ? (most > least ? most : least) : value < least ? least : value;
}

/* Text that does not fit ends in an ellipsis. */
void paint(struct pen *pen, enum style style, const char *text);
void paint_format(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
void paint_with_tabs(struct pen *pen, enum style style, const char *text);
/* At the right of the next `width` columns. */
void paint_right(struct pen *pen, int width, enum style style, const char *text);
/* Fills the rest of the pen's room. */
void paint_fill(struct pen *pen, enum style style, const char *glyph);
void paint_erase(struct area area);
/* A thin bar of `width` columns, filled to a fraction. */
void paint_bar(struct pen *pen, int width, enum style style, double fraction);
/* A rule along the top of an area, with a title that shows whether it has the focus. */
void paint_rule(struct area area, const char *format, ...) PRINTF_LIKE(2, 3);
/* Marks and highlights one of an area's lines, after its text is painted. Its first column must be
 * free. */
void paint_selection(struct area area, int line);

/* The columns that text would take. */
int paint_width(const char *text);
/* Paints one such line, and returns the text after it. */
const char *paint_wrapped(struct pen *pen, enum style style, const char *text);
/* The bytes at the start of a text that make one line of this width, broken at a blank if any. */
size_t paint_wrap(const char *text, int width);
