/* The bottom of the screen: the selected row in full or a message, then the keys or a prompt. */
#pragma once

#include "ui/browser.h"

/* Returns the number of lines that it took. */
int footer_draw(struct browser *browser, int most_lines);
