/* The list in which metrics are shown, hidden and chosen to sort by. */
#pragma once

#include "ui/browser.h"

void chooser_open(struct browser *browser);
