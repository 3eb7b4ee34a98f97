#include "ui/term/theme.h"

#include <langinfo.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_COLOUR = -1 }; /* the terminal's own colour */

struct colours {
    short foreground, background;
    attr_t attributes;
};

/* A terminal does not say whether it is dark or light, so a style for 256 colours either uses a
 * colour of middle brightness or sets its own background. */
static const struct style_colours {
    struct colours with_256, with_8;
    attr_t monochrome;
} style_table[STYLE_FOREGROUND] = {
    [STYLE_PLAIN] = {{DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL},
                     {DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL},
                     A_NORMAL},
    [STYLE_TITLE] = {{DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD},
                     {DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD},
                     A_BOLD},
    [STYLE_FAINT] = {{244, DEFAULT_COLOUR, A_NORMAL},
                     {DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM},
                     A_NORMAL},
    [STYLE_KEY] = {{33, DEFAULT_COLOUR, A_BOLD}, {COLOR_CYAN, DEFAULT_COLOUR, A_BOLD}, A_BOLD},
    [STYLE_FOCUS] = {{33, DEFAULT_COLOUR, A_BOLD}, {COLOR_CYAN, DEFAULT_COLOUR, A_BOLD}, A_REVERSE},
    [STYLE_SELECTED] = {{231, 25, A_NORMAL},
                        {DEFAULT_COLOUR, DEFAULT_COLOUR, A_REVERSE},
                        A_REVERSE},
    [STYLE_SELECTED_UNFOCUSED] = {{231, 240, A_NORMAL},
                                  {DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD | A_UNDERLINE},
                                  A_BOLD},
    [STYLE_MATCH] = {{16, 220, A_UNDERLINE},
                     {COLOR_BLACK, COLOR_YELLOW, A_UNDERLINE},
                     A_BOLD | A_UNDERLINE},
    [STYLE_DETAIL] = {{31, DEFAULT_COLOUR, A_NORMAL},
                      {COLOR_CYAN, DEFAULT_COLOUR, A_NORMAL},
                      A_NORMAL},
    [STYLE_STRING] = {{136, DEFAULT_COLOUR, A_NORMAL},
                      {COLOR_GREEN, DEFAULT_COLOUR, A_NORMAL},
                      A_NORMAL},
    [STYLE_WARNING] = {{166, DEFAULT_COLOUR, A_BOLD},
                       {COLOR_YELLOW, DEFAULT_COLOUR, A_BOLD},
                       A_BOLD},
    [STYLE_COOL] = {{35, DEFAULT_COLOUR, A_NORMAL},
                    {COLOR_GREEN, DEFAULT_COLOUR, A_NORMAL},
                    A_NORMAL},
    [STYLE_WARM] = {{172, DEFAULT_COLOUR, A_NORMAL},
                    {COLOR_YELLOW, DEFAULT_COLOUR, A_NORMAL},
                    A_NORMAL},
    [STYLE_HOT] = {{203, DEFAULT_COLOUR, A_NORMAL},
                   {COLOR_RED, DEFAULT_COLOUR, A_NORMAL},
                   A_NORMAL},
    [STYLE_WORSE] = {{203, DEFAULT_COLOUR, A_NORMAL},
                     {COLOR_RED, DEFAULT_COLOUR, A_NORMAL},
                     A_NORMAL},
    [STYLE_BETTER] = {{35, DEFAULT_COLOUR, A_NORMAL},
                      {COLOR_GREEN, DEFAULT_COLOUR, A_NORMAL},
                      A_NORMAL},
};

/* clang-format off */
static const struct glyphs unicode = {
    "▾", "▸", "▼", "▲", "…", "─", "▏",
    "‹", "›", "░", "▲",
    "│", "├", "└", "┬", "┴",
    "━", "╸", "■",
    {"█", "▒", "▓", "░", "▚", "▪"},
    {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
    {" ", "┌", "│", "└"},
};
static const struct glyphs ascii = {
    "-", "+", "v", "^", "..", "-", "|",
    "<", ">", ":", "^",
    "|", "|", "`", "+", "+",
    "=", "-", "#",
    {"#", "=", "+", ":", "*", "."},
    {" ", "_", "_", ".", "o", "o", "o", "#", "#"},
    {" ", "/", "|", "\\"},
};
/* clang-format on */

static struct {
    int colours; /* 0 for none */
    const struct glyphs *glyphs;
    /* Curses has too few pairs for every style, so each gets one when it is first used. */
    short pairs[STYLE_COUNT], last_pair;
} theme = {.glyphs = &ascii};

void theme_start(void)
{
    const char *no_colour = getenv("NO_COLOR");
    memset(&theme, 0, sizeof theme);
    if (!(no_colour && *no_colour) && has_colors() && start_color() == OK &&
        use_default_colors() == OK)
        theme.colours = COLORS;
    /* A terminal too old for colour is too old for block glyphs, whatever the locale says. */
    theme.glyphs = has_colors() && strcmp(nl_langinfo(CODESET), "UTF-8") == 0 ? &unicode : &ascii;
}

/* Returns the basic colour that has the same dominant channels as this one. Of xterm's 256 colours,
 * 16 to 231 are a 6x6x6 cube of red, green and blue, and the rest above are greys. */
static short nearest_of_8(int colour)
{
    enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232 };
    if (colour < FIRST_OF_CUBE || colour >= FIRST_GREY)
        return COLOR_WHITE;
    int red = (colour - FIRST_OF_CUBE) / 36;
    int green = (colour - FIRST_OF_CUBE) / 6 % 6;
    int blue = (colour - FIRST_OF_CUBE) % 6;
    int sum = red + green + blue;
    return (short)((3 * red >= sum) * COLOR_RED | (3 * green >= sum) * COLOR_GREEN |
                   (3 * blue >= sum) * COLOR_BLUE);
}

static struct colours colours_for_style(enum style style)
{
    enum { TRUE_BLACK = 16 };
    if (style < STYLE_FOREGROUND)
        return theme_has_256_colours() ? style_table[style].with_256 : style_table[style].with_8;
    short colour = (short)((style - STYLE_FOREGROUND) % 256);
    if (theme_has_256_colours())
        return style < STYLE_BACKGROUND ? (struct colours){colour, DEFAULT_COLOUR, A_NORMAL}
                                        : (struct colours){TRUE_BLACK, colour, A_NORMAL};
    colour = nearest_of_8(colour);
    if (style < STYLE_BACKGROUND)
        return (struct colours){(short)(colour == COLOR_WHITE ? DEFAULT_COLOUR : colour),
                                DEFAULT_COLOUR, A_NORMAL};
    return (struct colours){colour == COLOR_BLUE ? COLOR_WHITE : COLOR_BLACK, colour, A_NORMAL};
}

static short pair_for(struct colours colours)
{
    enum { MAX_PAIR = 255 }; /* the highest pair number that fits into an attr_t */
    for (short pair = 1; pair <= theme.last_pair; pair++) {
        short foreground;
        short background;
        if (pair_content(pair, &foreground, &background) == OK &&
            foreground == colours.foreground && background == colours.background)
            return pair;
    }
    if (theme.last_pair == MAX_PAIR ||
        init_pair((short)(theme.last_pair + 1), colours.foreground, colours.background) != OK)
        return 0;
    return ++theme.last_pair;
}

attr_t theme_attributes(enum style style)
{
    if (!theme.colours)
        return style < STYLE_FOREGROUND ? style_table[style].monochrome : A_NORMAL;
    struct colours colours = colours_for_style(style);
    if (colours.foreground != DEFAULT_COLOUR && !theme.pairs[style])
        theme.pairs[style] = pair_for(colours);
    return colours.attributes | (attr_t)COLOR_PAIR(theme.pairs[style]);
}

const struct glyphs *theme_glyphs(void)
{
    return theme.glyphs;
}

bool theme_has_colour(void)
{
    return theme.colours > 0;
}

/* The count must be exactly 256. A terminal with 24-bit colour takes a colour number as RGB, and
 * would show all of these as shades of blue. */
bool theme_has_256_colours(void)
{
    return theme.colours == 256;
}

bool theme_has_blocks(void)
{
    return theme.glyphs == &unicode;
}

enum style theme_heat(double fraction)
{
    return fraction >= 0.5 ? STYLE_HOT : fraction >= 0.1 ? STYLE_WARM : STYLE_COOL;
}
