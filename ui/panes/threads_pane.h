/* Plots the selected row's cost on each lane: worker, rank, node or thread. */
#pragma once

#include "ui/browser.h"

void threads_pane_toggle(struct browser *browser);
