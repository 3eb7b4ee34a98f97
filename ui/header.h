/* The top of the screen: the profile, the tabs, and whatever narrows the view. */
#pragma once

#include "ui/browser.h"

/* Returns the number of lines that it drew. */
int header_draw(struct browser *browser);
