/* The keys that take frames away: hiding, collapsing, and own code. */
#pragma once

#include "ui/term/keys.h"

struct browser;

/* Returns whether the action is one of its own. */
bool reduce_act(struct browser *browser, enum action action);
