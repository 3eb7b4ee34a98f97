/* A window on a list of lines. */
#pragma once

#include "ui/term/keys.h"

struct scroll {
    int first;  /* the top line that shows, from 0 */
    int height; /* as last drawn */
};

/* Returns how far an action moves in a window of this height, or 0 if it is not a movement. */
int scroll_distance(enum action action, int height);

/* Keeps the window inside the list. Call this before drawing. */
void scroll_fit(struct scroll *scroll, int count, int height);
/* This may pass the list's end, which the next scroll_fit corrects. */
void scroll_by(struct scroll *scroll, int lines);
/* Scrolls as little as possible to show these lines, or their start if they do not all fit. */
void scroll_to(struct scroll *scroll, int line, int count);
