/* From a finding to the view that bears it out, as a step that Backspace undoes. */
#pragma once

#include "findings/summary.h"

struct browser;

/* `finding` is its position in the summary. */
void evidence_show(struct browser *browser, struct evidence evidence);
