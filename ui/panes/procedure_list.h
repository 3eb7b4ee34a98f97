/* The overview's list of the costliest procedures. */
#pragma once

#include "ui/browser.h"

extern const struct pane_guide procedures_guide;

void procedure_list_draw(struct browser *browser, struct area area);
