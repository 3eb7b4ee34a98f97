/* One line of typed text, with the editing keys of a shell. */
#pragma once

#include "ui/term/keys.h"
#include "ui/term/paint.h"

enum { LINE_EDIT_SIZE = 4096 };

struct line_edit {
    char text[LINE_EDIT_SIZE];
    size_t cursor; /* in bytes */
};

/* Applies an editing key or inserts a character. Returns whether the text changed. */
bool line_edit_key(struct line_edit *line, key_code key);
void line_edit_set(struct line_edit *line, const char *text);

/* Draws the text, scrolled to keep the cursor visible. Returns the cursor's screen column. */
int line_edit_paint(const struct line_edit *line, struct pen *pen);
