/* The shapes that the pictures are made of. Sizes are in pixels. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum {
    SVG_WIDTH = 1200,
    SVG_MARGIN = 10,
    SVG_LINE_HEIGHT = 18,
    SVG_CHAR_WIDTH = 7,
};

/* Starts a picture with room for this many lines under its title. Returns the y of the first
 * line. */
int svg_start(FILE *out, const char *title, int lines);
void svg_end(FILE *out);

/* Prints text on the line whose top is at `y`. */
void svg_put_text(FILE *out, int x, int y, const char *text);
/* `colour` is from palette.h. `label` is drawn inside the box, and may be "". */
void svg_put_box(FILE *out, int x, int y, int width, uint8_t colour, const char *tooltip,
                 const char *label);
