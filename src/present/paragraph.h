/* Running text, broken at blanks to fit a width. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* Makes it inert and ends it with a newline. Its first line starts at column `start`, where the
 * stream is, and the others at `indent`. A width of 0 keeps it on one line. */
void paragraph_put(FILE *out, const char *text, int start, int indent, int width);
