/* The machine code of the selected row, with each instruction's cost in the margin. */
#pragma once

#include "ui/browser.h"

void assembly_toggle(struct browser *browser);
