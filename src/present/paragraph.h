/* Wraps text at blanks to fit a width. */
#pragma once

#include <stddef.h>
#include <stdio.h>

/* Prints the text, with control characters made harmless, and a newline. The stream is at column
 * `start`, and later lines start at `indent`. A word that is wider than those lines is clipped. A
 * width of 0 keeps the text on one line. */
void paragraph_print(FILE *out, const char *text, int start, int indent, int width);
