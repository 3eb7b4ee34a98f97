/* Shows the progress of loading. If the browser is about to open and no input is a pipe, progress
 * is usually drawn with curses, and Esc stops the load. Otherwise it is one line on standard error,
 * if that is a terminal. */
#pragma once

#include "base/progress.h"
#include "ui/cli/options.h"

/* Returns NULL if there is no terminal to show progress on. Showing progress may start curses,
 * which then stays open for the browser. */
const struct progress *load_bar_start(const struct options *options);
/* Erases the progress line and stops reporting. Returns false if the user has stopped the load. */
bool load_bar_stop(void);
