/* How things look: styles and glyphs, for 256 colours, 8 or none, and for Unicode or ASCII. */
#pragma once

#include <curses.h>
#include <stdint.h>

enum style {
    STYLE_PLAIN,
    STYLE_TITLE,
    STYLE_FAINT,
    STYLE_KEY,
    STYLE_FOCUS,    /* the title of the pane with the focus */
    STYLE_SELECTED, /* in the pane with the focus */
    STYLE_CHOSEN,   /* selected in another pane */
    STYLE_MATCH,
    STYLE_DETAIL, /* loops, lines and advice */
    STYLE_STRING,
    STYLE_WARNING,
    STYLE_COOL,
    STYLE_WARM,
    STYLE_HOT,
    STYLE_WORSE,
    STYLE_BETTER,
    STYLE_INK,                   /* add one of the 256 colours, for text in that colour */
    STYLE_BOX = STYLE_INK + 256, /* add a colour, for black text on that background */
    STYLE_COUNT = STYLE_BOX + 256,
};

enum { PATTERNS = 6 };

struct glyphs {
    const char *open, *closed, *descending, *ascending, *ellipsis, *rule, *edge;
    const char *more_left, *more_right, *range, *pointer;
    const char *upright, *branch, *last_branch, *rule_down, *rule_up;
    const char *bar, *half_bar, *swatch;
    const char *patterns[PATTERNS];    /* for areas that no colour tells apart */
    const char *across[9], *upward[9]; /* a cell filled by eighths */
    const char *bracket[4];            /* none, and a bracket's top, side and bottom */
};

/* Call this after curses has started. */
void theme_start(void);
attr_t theme_attributes(enum style style);
const struct glyphs *theme_glyphs(void);
bool theme_has_colour(void);
/* Whether there are enough colours for them to tell many things apart. */
bool theme_has_256_colours(void);
bool theme_has_blocks(void);

/* Returns the style for a cost's fraction of the whole. */
enum style theme_heat(double fraction);
