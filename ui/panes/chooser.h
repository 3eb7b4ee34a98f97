/* The list of all metrics, in which the user shows or hides each, and picks the one to sort by. */
#pragma once

#include "ui/browser.h"

void chooser_open(struct browser *browser);
