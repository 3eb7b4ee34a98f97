/* Plots the selected row's cost in each run of a series, against the cost under ideal scaling. */
#pragma once

#include <stdbool.h>

struct browser;

void runs_toggle(struct browser *browser);

bool runs_are_open(const struct browser *browser);
