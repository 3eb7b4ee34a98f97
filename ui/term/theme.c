#include "ui/term/theme.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

enum { OWN = -1 }; /* the terminal's own colour */

static const struct look {
    short ink, paper;
    attr_t with_colour, without;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {OWN, OWN, A_NORMAL, A_NORMAL},
    [STYLE_TITLE] = {OWN, OWN, A_BOLD, A_BOLD},
    [STYLE_FAINT] = {OWN, OWN, A_DIM, A_NORMAL},
    [STYLE_KEY] = {COLOR_CYAN, OWN, A_BOLD, A_BOLD},
    [STYLE_SELECTED] = {OWN, OWN, A_REVERSE, A_REVERSE},
    [STYLE_MATCH] = {COLOR_BLACK, COLOR_YELLOW, A_UNDERLINE, A_BOLD | A_UNDERLINE},
    [STYLE_DETAIL] = {COLOR_CYAN, OWN, A_NORMAL, A_NORMAL},
    [STYLE_WARNING] = {COLOR_YELLOW, OWN, A_BOLD, A_BOLD},
    [STYLE_COOL] = {COLOR_GREEN, OWN, A_NORMAL, A_NORMAL},
    [STYLE_WARM] = {COLOR_YELLOW, OWN, A_NORMAL, A_NORMAL},
    [STYLE_HOT] = {COLOR_RED, OWN, A_NORMAL, A_NORMAL},
    [STYLE_WORSE] = {COLOR_RED, OWN, A_NORMAL, A_NORMAL},
    [STYLE_BETTER] = {COLOR_GREEN, OWN, A_NORMAL, A_NORMAL},
    [STYLE_BOX_MATCH] = {COLOR_WHITE, COLOR_MAGENTA, A_BOLD, A_BOLD | A_UNDERLINE},
    [STYLE_BOX_WORSE] = {COLOR_WHITE, COLOR_RED, A_BOLD, A_NORMAL},
    [STYLE_BOX_BETTER] = {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_BOX_SAME] = {OWN, OWN, A_NORMAL, A_NORMAL},
    [STYLE_BOX] = {COLOR_BLACK, COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [STYLE_BOX + 1] = {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [STYLE_BOX + 2] = {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [STYLE_BOX + 3] = {COLOR_WHITE, COLOR_BLUE, A_NORMAL, A_NORMAL},
};

/* clang-format off */
static const struct glyphs unicode = {
    "▾", "▸", "▼", "▲", "…", "─", "▏", "‹", "›", "░", "▲",
    {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
    {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
    {" ", "┌", "│", "└"},
};
static const struct glyphs ascii = {
    "-", "+", "v", "^", "..", "-", "|", "<", ">", ":", "^",
    {" ", ".", ".", ".", "=", "=", "=", "#", "#"},
    {" ", "_", "_", ".", "o", "o", "o", "#", "#"},
    {" ", "/", "|", "\\"},
};
/* clang-format on */

static bool colour;
static const struct glyphs *glyphs = &ascii;

void theme_start(void)
{
    const char *no_colour = getenv("NO_COLOR");
    colour = !(no_colour && *no_colour) && has_colors() && start_color() == OK &&
             use_default_colors() == OK;
    for (int style = 1; colour && style < STYLE_COUNT; style++)
        init_pair((short)style, looks[style].ink, looks[style].paper);
    /* A terminal too old for colour is too old for block glyphs, whatever the locale says. */
    glyphs = has_colors() && strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? &unicode : &ascii;
}

attr_t theme_attributes(enum style style)
{
    const struct look *look = &looks[style];
    if (!colour)
        return look->without;
    return look->with_colour | (look->ink == OWN ? 0 : (attr_t)COLOR_PAIR(style));
}

const struct glyphs *theme_glyphs(void)
{
    return glyphs;
}

bool theme_has_colour(void)
{
    return colour;
}

enum style theme_heat(double fraction)
{
    return fraction >= 0.5 ? STYLE_HOT : fraction >= 0.1 ? STYLE_WARM : STYLE_COOL;
}
