/* The progress of loading, as one line on standard error if that is a terminal. */
#pragma once

#include "base/progress.h"

/* NULL where there is nobody to watch. */
const struct progress *load_bar_start(void);
/* Wipes the line, and shows no more. */
void load_bar_stop(void);
