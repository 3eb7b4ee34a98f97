/* Lets the user type a line at the bottom of the screen. */
#pragma once

#include "ui/navigate.h"
#include "ui/term/line_edit.h"

struct browser;

struct prompt {
    const char *label;
    /* Acts on the finished answer. Returns whether the prompt should close. */
    bool (*accept)(struct browser *browser, const char *text);
    /* The rest is optional. */
    /* Shows the effect of the text so far, after it has changed. */
    void (*preview)(struct browser *browser, const char *text);
    /* Undoes the preview when Esc, or Backspace in an empty line, closes the prompt. */
    void (*cancel)(struct browser *browser);
    /* Draws a list that ends on line `last_y`, over whatever is there. */
    void (*draw_list)(struct browser *browser, int last_y, int max_lines);
    const char *advice;       /* a line of help that is shown above the prompt */
    bool has_selectable_list; /* Up and Down move in its list */
    bool takes_one_key;       /* the first key is the answer, without Enter */
};

/* The state of the open prompt. */
struct typing {
    struct line_edit line;
    bool preview_due;         /* the text has changed since the last preview */
    int selected_entry;       /* the position of the selected entry in the prompt's list */
    const char *earlier_text; /* see prompt_open */
    struct bookmark origin;   /* where the user was when the prompt opened */
    open_rows origin_open;    /* the rows that were open then */
};

void typing_free(struct typing *typing);

/* `earlier_text` is the text that the Up key recalls, or NULL. A prompt that takes one key recalls
 * nothing; there the text carries an earlier answer, such as a file name, to `accept`. */
void prompt_open(struct browser *browser, const struct prompt *prompt, const char *earlier_text);
void prompt_key(struct browser *browser, key_code key);
/* Shows the effect of what was typed, if that has changed. */
void prompt_preview(struct browser *browser);
