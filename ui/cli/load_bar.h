/* The progress of loading. On the way to the browser it is on the browser's screen, where Esc stops
 * it; otherwise it is one line on standard error, if that is a terminal. */
#pragma once

#include "base/progress.h"
#include "ui/cli/options.h"

/* Returns NULL if there is no terminal to show progress on. It may leave curses started, for the
 * browser. */
const struct progress *load_bar_start(const struct options *options);
/* Wipes the line, and shows no more. False if the user has stopped the load. */
bool load_bar_stop(void);
