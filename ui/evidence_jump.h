/* Jumps from a finding to the view that shows its numbers, as a step that Backspace undoes. */
#pragma once

#include "findings/summary.h"

struct browser;

void evidence_show(struct browser *browser, struct evidence evidence);
