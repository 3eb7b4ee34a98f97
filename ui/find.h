/* The prompts that take a pattern or a formula: search, filter, hide and derive. */
#pragma once

#include "ui/browser.h"

/* Returns whether the action is one of its own. */
bool find_act(struct browser *browser, enum action action);

/* The search of the current view, started if need be; NULL if there is none. */
struct search *find_search(struct browser *browser);
void find_end_search(struct browser *browser);
bool find_set_filter(struct browser *browser, const char *text);
