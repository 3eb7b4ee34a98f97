/* A window on a list of lines. */
#pragma once

#include "ui/term/keys.h"

struct scroll {
    int first;  /* the top line that shows, from 0 */
    int height; /* as last drawn */
};

/* Returns how many lines an action moves down in a window of this height. The result is negative
 * for a move up, and 0 if the action is not a vertical move. */
int scroll_distance(enum action action, int height);

/* Sets the window's height, and keeps it inside a list of `count` lines. Call before drawing. */
void scroll_fit(struct scroll *scroll, int count, int height);
/* This may pass the list's end, which the next scroll_fit corrects. */
void scroll_by(struct scroll *scroll, int lines);
/* Scrolls as little as possible to show `count` lines from `line`, or as many as fit. */
void scroll_to(struct scroll *scroll, int line, int count);
