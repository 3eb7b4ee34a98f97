/* A page of labelled text over the rows, for help and details. */
#pragma once

#include "base/memory.h"
#include "ui/browser.h"

void page_open(struct browser *browser, const char *title);
void page_heading(struct browser *browser, const char *text);
/* An empty label gives the text the whole width. Empty text adds nothing. */
void page_add(struct browser *browser, const char *label, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* How far an action moves in a list of this many lines on the screen. */
int page_distance(enum action action, int height);
