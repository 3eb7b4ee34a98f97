/* The keys that take frames or threads away: hiding, collapsing, own code, and workers only. */
#pragma once

#include "ui/term/keys.h"

struct browser;

/* Returns whether it handled the action. */
bool reduce_act(struct browser *browser, enum action action);
