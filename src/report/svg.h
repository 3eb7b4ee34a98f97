/* The shapes that the pictures are made of. Sizes are in pixels. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum {
    SVG_WIDTH = 1200,
    SVG_MARGIN = 10,
    SVG_LINE = 18,
    SVG_LETTER = 7, /* the width of one */
};

/* Starts a picture that has room for so many lines under its title. Returns the top of the first.
 */
int svg_start(FILE *out, const char *title, int lines);
void svg_end(FILE *out);

/* On the line whose top is `y`. */
void svg_put_text(FILE *out, int x, int y, const char *text);
/* The colour is one of palette.h. `tip` shows under the pointer, and `label` inside; that may be
 * "". */
void svg_put_box(FILE *out, int x, int y, int width, uint8_t colour, const char *tip,
                 const char *label);
