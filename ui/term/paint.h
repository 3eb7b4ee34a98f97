/* All text reaches the screen through here, where it is made safe to print and clipped. */
#pragma once

#include "base/memory.h"
#include "ui/term/theme.h"

/* A position to draw at. Drawing starts at column `x` of line `y`, advances `x`, and stops before
 * column `end`. */
struct pen {
    int y, x, end;
};

struct area {
    int top, height, left, width;
    bool has_focus;
};

/* Returns a pen for a line of the area, counted from its top. Outside the area it draws nothing. */
static inline struct pen pen_in(struct area area, int line, int indent)
{
    return (struct pen){line >= 0 && line < area.height ? area.top + line : -1, area.left + indent,
                        area.left + area.width};
}

/* Returns the area without its first `lines` lines. */
static inline struct area area_below(struct area area, int lines)
{
    area.top += lines;
    area.height -= lines;
    return area;
}

static inline bool area_contains(struct area area, int x, int y)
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

/* If `max` is less than `min`, the result is `min`. */
static inline int clamp(int value, int min, int max)
{
    return value > max ? (max > min ? max : min) : value < min ? min : value;
}

/* Draws the text and advances the pen. Text that does not fit ends in an ellipsis, unless the pen
 * has room for only three columns or fewer. */
void paint(struct pen *pen, enum style style, const char *text);
void paint_format(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
/* Like paint, but with a tab stop every 8 columns from the pen's position. */
void paint_with_tabs(struct pen *pen, enum style style, const char *text);
/* Right-aligns the text in the next `width` columns, and moves the pen past them. */
void paint_right(struct pen *pen, int width, enum style style, const char *text);
/* Fills the rest of the pen's room. */
void paint_fill(struct pen *pen, enum style style, const char *glyph);
void paint_erase(struct area area);
/* Draws a thin bar of `width` columns, filled to a fraction. */
void paint_bar(struct pen *pen, int width, enum style style, double fraction);
/* Draws a horizontal line with a title along the top of an area. Its style shows whether the area
 * has the focus. */
void paint_title_bar(struct area area, const char *format, ...) PRINTF_LIKE(2, 3);
/* Highlights a line of the area, and draws ">" in its first column. Call this after the text of the
 * line has been painted. */
void paint_selection(struct area area, int line);

/* Returns the columns that the text would take. */
int paint_width(const char *text);
/* Paints the first line of wrapped text, and returns the rest. */
const char *paint_wrapped(struct pen *pen, enum style style, const char *text);
/* Returns the length in bytes of the text's first line at this width, including the blank or
 * newline that ends it. A word that is too long is broken, after at least one character. */
size_t paint_wrap_length(const char *text, int width);
