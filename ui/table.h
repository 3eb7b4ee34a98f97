/* The rows and their columns. Drawing touches only the rows that are on the screen. */
#pragma once

#include "ui/browser.h"

void table_draw(struct browser *browser, struct area area);
