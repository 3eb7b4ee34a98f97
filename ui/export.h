/* Getting results out of the browser: to the clipboard, or to a file. */
#pragma once

#include "ui/browser.h"

/* These copy the selected row, and the command that prints the screen, to the clipboard. */
void export_row(struct browser *browser);
void export_command(struct browser *browser);
/* Asks for a file name, and writes what the screen shows to that file. */
void export_view(struct browser *browser);

/* Copies the text to the clipboard. */
void export_text(struct browser *browser, const char *text);
