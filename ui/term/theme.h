/* How things look: styles and glyphs, for 256 colours, 8 or none, and for Unicode or ASCII. */
#pragma once

#include <curses.h>
#include <stdint.h>

enum style {
    STYLE_PLAIN,
    STYLE_TITLE,
    STYLE_FAINT,
    STYLE_KEY,                /* key names, pointers and the sorted column */
    STYLE_FOCUS,              /* the title of the pane with the focus */
    STYLE_SELECTED,           /* the selection in the pane with the focus */
    STYLE_SELECTED_UNFOCUSED, /* the selection in any other pane */
    STYLE_MATCH,              /* a search match */
    STYLE_DETAIL,             /* loops, lines and advice */
    STYLE_STRING,             /* a string literal in source code */
    STYLE_WARNING,
    STYLE_COOL, /* COOL, WARM and HOT are for small, medium and large costs */
    STYLE_WARM,
    STYLE_HOT,
    STYLE_WORSE,
    STYLE_BETTER,
    STYLE_FOREGROUND, /* STYLE_FOREGROUND + c is text in colour c, from 0 to 255 */
    STYLE_BACKGROUND = STYLE_FOREGROUND + 256, /* STYLE_BACKGROUND + c is text on colour c */
    STYLE_COUNT = STYLE_BACKGROUND + 256,
};

enum { PATTERNS = 6 };

struct glyphs {
    const char *open, *closed, *descending, *ascending, *ellipsis;
    const char *rule;                   /* a horizontal line */
    const char *edge;                   /* the left edge of a box in the flame graph */
    const char *more_left, *more_right; /* more lies beyond that edge, or a step in a call path */
    const char *range;                  /* the shading between a bar's minimum and maximum */
    const char *pointer;                /* points up at the selected bar or time */
    const char *vertical, *branch, *last_branch; /* the lines of a tree */
    const char *rule_down, *rule_up;             /* where a vertical line leaves a horizontal one */
    const char *bar, *half_bar;
    const char *swatch;             /* a sample of a colour in a legend */
    const char *patterns[PATTERNS]; /* fills that tell areas apart without colour */
    const char *vertical_fill[9];   /* a cell filled 0 to 8 eighths from the bottom */
    const char *bracket[4];         /* none, and a bracket's top, side and bottom */
};

/* Call this after curses has started. */
void theme_start(void);
attr_t theme_attributes(enum style style);
const struct glyphs *theme_glyphs(void);
bool theme_has_colour(void);
/* Whether xterm's 256 colours are in use, so that colour alone can tell many things apart. */
bool theme_has_256_colours(void);
/* Whether Unicode's block characters can be drawn. */
bool theme_has_blocks(void);

/* Returns STYLE_COOL, STYLE_WARM or STYLE_HOT for a fraction from 0 to 1. */
enum style theme_heat(double fraction);
