/* The help page, made from the key table. */
#pragma once

#include "ui/browser.h"

void help_open(struct browser *browser);
