/* A window on a list of lines. */
#pragma once

#include "ui/term/keys.h"

struct scroll {
    int first;  /* the top line that shows, from 0 */
    int height; /* as last drawn */
};

/* How far an action moves in a window of this height; 0 if it is no movement. */
int scroll_distance(enum action action, int height);

/* Before drawing: keeps the window inside the list. */
void scroll_fit(struct scroll *scroll, int count, int height);
void scroll_by(struct scroll *scroll, int lines);
/* By as little as brings these lines in, the first of them if not all fit. */
void scroll_to(struct scroll *scroll, int line, int count);
