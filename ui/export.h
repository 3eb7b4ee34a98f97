/* Getting results out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/browser.h"

void export_row(struct browser *browser);
void export_command(struct browser *browser);
void export_view(struct browser *browser);

void export_text(struct browser *browser, const char *text);
