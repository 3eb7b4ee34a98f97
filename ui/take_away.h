/* Getting results out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/browser.h"

void take_row(struct browser *browser);
void take_command(struct browser *browser);
void take_view(struct browser *browser);
