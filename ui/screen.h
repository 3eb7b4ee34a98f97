/* Divides the screen among the header, the rows, a pane and the footer. */
#pragma once

#include "ui/browser.h"

void screen_draw(struct browser *browser);
