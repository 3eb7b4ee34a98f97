/* Finds any action by its name, in a list that narrows as the user types. */
#pragma once

#include "ui/browser.h"

void command_list_open(struct browser *browser);
