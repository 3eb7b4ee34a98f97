/* Getting results out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/browser.h"

/* Copies the selected row to the clipboard. */
void export_row(struct browser *browser);
/* Copies the command that prints what the screen shows to the clipboard. */
void export_command(struct browser *browser);
/* Asks for a file name, and writes what the screen shows to that file. */
void export_view(struct browser *browser);

/* Copies the text to the clipboard. */
void export_text(struct browser *browser, const char *text);
