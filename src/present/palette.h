/* The colours that the screen and the pictures share. Each is one of a terminal's 256, and can be
 * seen on a dark and on a light background. */
#pragma once

#include "view/view.h"

/* COLOUR_OF_OTHERS is for the names that are too rare to get a colour of their own. */
enum { NO_COLOUR = 0, COLOUR_OF_OTHERS = 95 };

/* Returns the background of a row's box in a flame graph, which has black text. Each package has a
 * hue, and each name a shade of it. In a comparison, red is worse, green is better and grey is
 * unchanged. `packages` starts empty, and records the hues that are in use. */
uint8_t palette_flame_colour(struct map *packages, const struct view *view, const struct row *row);

/* Returns the colour of an activity or a part of the account, given its name in JSON reports. */
uint8_t palette_account_colour(const char *name);

/* The colours for a timeline's names, in the order of use. Each list ends in NO_COLOUR. */
extern const uint8_t palette_for_work[], palette_for_waiting[];

/* Returns 0xRRGGBB. The 16 basic colours, which depend on the terminal, all give black. */
unsigned palette_rgb(uint8_t colour);
