/* The selected row's cost over all ranks and threads. */
#pragma once

#include "ui/browser.h"

void threads_pane_toggle(struct browser *browser);
