/* Divides the screen among the header, the rows, a pane and the footer. */
#pragma once

#include "ui/browser.h"

void screen_draw(struct browser *browser);

/* Both return the number of lines that they took. */
int header_draw(struct browser *browser);
int footer_draw(struct browser *browser, int most_lines);
