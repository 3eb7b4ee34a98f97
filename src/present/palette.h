/* The colours that the screen and the pictures share. Each is one of a terminal's 256, and can be
 * seen on a dark and on a light background. */
#pragma once

#include "view/view.h"

enum { NO_COLOUR = 0, COLOUR_OF_OTHERS = 95 };

/* For a row's box in a flame graph, with black text on it. Each package has a hue and each name a
 * shade of that. In a comparison, red is worse, green is better and grey is unchanged.
 * `packages` starts empty, and remembers which hues are given out. */
uint8_t palette_of_box(struct map *packages, const struct view *view, const struct row *row);

/* For an activity or a part of the account, by the name that JSON gives it. */
uint8_t palette_of_part(const char *name);

/* For the names in a timeline, the best first. Each list ends in NO_COLOUR. */
extern const uint8_t palette_for_work[], palette_for_waiting[];

/* As 0xRRGGBB. */
unsigned palette_rgb(uint8_t colour);
