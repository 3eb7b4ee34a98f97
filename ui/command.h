/* The command line that prints what the screen shows. */
#pragma once

#include "ui/browser.h"

/* Returns the --view that matches the screen: the timeline if that has the focus, the summary in
 * the overview, and otherwise the table's view. */
uint32_t command_view(const struct browser *browser);

/* Returns the options that print what the screen shows. In the overview, the summary must have been
 * made first. `width` is the value of --width, or 0. The caller must array_free request.zoom in the
 * result; everything else is borrowed. */
struct options command_options(struct browser *browser, enum report_format format, uint32_t width);

/* Returns the command, quoted for a POSIX shell. The browser owns the string. */
const char *command_for_view(struct browser *browser, enum report_format format, uint32_t width);
