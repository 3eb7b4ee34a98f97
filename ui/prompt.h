/* Typing a line at the bottom of the screen. */
#pragma once

#include "ui/browser.h"

/* `earlier` is what Up brings back, or NULL. */
void prompt_open(struct browser *browser, const struct prompt *prompt, const char *earlier);
void prompt_key(struct browser *browser, key_code key);
/* Shows the effect of what was typed, if that has changed. */
void prompt_preview(struct browser *browser);
