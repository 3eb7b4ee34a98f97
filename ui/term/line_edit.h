/* One line of typed text, with the editing keys of a shell. */
#pragma once

#include "ui/term/keys.h"
#include "ui/term/paint.h"

enum { LINE_EDIT_SIZE = 4096 };

struct line_edit {
    char text[LINE_EDIT_SIZE];
    size_t cursor; /* in bytes */
};

/* Returns whether the text changed. */
bool line_edit_key(struct line_edit *line, key_code key);
void line_edit_set(struct line_edit *line, const char *text);

/* Scrolls sideways to keep the cursor visible, and returns its column. */
int line_edit_paint(const struct line_edit *line, struct pen *pen);
