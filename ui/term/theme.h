/* How things look: styles by role and glyphs, for colour or none, Unicode or ASCII. */
#pragma once

#include <curses.h>

enum style {
    STYLE_PLAIN,
    STYLE_TITLE,
    STYLE_FAINT,
    STYLE_KEY,
    STYLE_SELECTED,
    STYLE_MATCH,
    STYLE_DETAIL, /* loops and lines */
    STYLE_WARNING,
    STYLE_COOL,
    STYLE_WARM,
    STYLE_HOT,
    STYLE_WORSE,
    STYLE_BETTER,
    STYLE_BOX_MATCH,
    STYLE_BOX_WORSE,
    STYLE_BOX_BETTER,
    STYLE_BOX_SAME,
    STYLE_BOX, /* and the rest: one for each module, round and round */
    STYLE_COUNT = STYLE_BOX + 4,
};

struct glyphs {
    const char *open, *closed, *descending, *ascending, *ellipsis, *rule, *edge;
    const char *more_left, *more_right, *range, *pointer;
    const char *across[9], *upward[9]; /* a cell filled by eighths */
    const char *bracket[4];            /* none; its top, side and bottom */
};

/* After curses has started. */
void theme_start(void);
attr_t theme_attributes(enum style style);
const struct glyphs *theme_glyphs(void);
bool theme_has_colour(void);

/* By a cost's fraction of the whole. */
enum style theme_heat(double fraction);
