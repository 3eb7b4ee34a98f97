/* The keys that take frames away: hiding, collapsing, and own code. */
#pragma once

#include "ui/term/keys.h"

struct browser;

/* Returns whether it handled the action. */
bool reduce_act(struct browser *browser, enum action action);
