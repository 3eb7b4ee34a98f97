/* The selected row over the runs of a series, beside the ideal line. */
#pragma once

#include <stdbool.h>

struct browser;

void runs_toggle(struct browser *browser);

bool runs_are_open(const struct browser *browser);
