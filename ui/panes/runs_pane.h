/* Plots the selected row's cost in each run of a series, against the cost under ideal scaling. */
#pragma once

#include <stdbool.h>

struct browser;

void runs_pane_toggle(struct browser *browser);

bool runs_pane_is_open(const struct browser *browser);
