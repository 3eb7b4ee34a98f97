/* The page about the selected row and the profile. */
#pragma once

#include "ui/browser.h"

void details_open(struct browser *browser);
