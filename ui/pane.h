/* A pane shares the screen with the table or covers it, and gets actions before the table does. A
 * side pane gets the arrows and Enter only while it has the focus. A pane's state is private to its
 * file, and lasts until the pane is closed. */
#pragma once

#include "ui/term/keys.h"
#include "ui/term/paint.h"
#include "ui/term/terminal.h"

struct browser;

/* What the help and the bottom line say about a pane. */
struct pane_guide {
    const char *name;
    const char *text;         /* what it shows, and what the arrows and Enter do in it */
    const struct hint *hints; /* its keys for the bottom line */
};

struct pane_methods {
    void (*draw)(void *state, struct area area);
    /* Returns whether it handled the action. It may close its own pane. */
    bool (*act)(void *state, enum action action);
    const struct pane_guide *guide;
    /* Optional: called before the rows that the pane points to are freed. */
    void (*forget_rows)(void *state);
    /* Optional: frees the state, after forget_rows. */
    void (*free)(void *state);
    /* Optional. Returns how many of the `max_lines` the pane wants. A side pane that has this
     * method always takes the whole width, under the table. */
    int (*wanted_height)(void *state, int max_lines);
    /* Optional, for a side pane: gets each mouse event first, and returns whether it handled it. */
    bool (*handle_mouse)(void *state, struct event event);
    bool can_step_by_cost; /* the pane handles ACTION_CHEAPER and ACTION_COSTLIER */
};

struct pane {
    const struct pane_methods *methods;
    void *state;
};

/* `holder` points to the browser's main_pane, side_pane or overlay. The pane that was there is
 * closed. */
void pane_open(struct browser *browser, struct pane **holder, const struct pane_methods *methods,
               void *state);
void pane_close(struct browser *browser, struct pane **holder);
void panes_close(struct browser *browser);
void panes_forget_rows(struct browser *browser);

/* Returns the pane's state if it has these methods, or else NULL. The pane may be NULL. */
void *pane_state(const struct pane *pane, const struct pane_methods *methods);
/* Returns whether the pane handled the action. The pane may be NULL. */
bool pane_act(const struct pane *pane, enum action action);

/* Opens a side pane with the focus; if one of this kind is open already, closes it. The pane gets
 * a copy of the `size` bytes at `state`. */
void pane_toggle_side(struct browser *browser, const struct pane_methods *methods,
                      const void *state, size_t size);
