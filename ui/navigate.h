/* Moves among rows, between views, and into and out of a zoom. */
#pragma once

#include "ui/term/keys.h"
#include "view/request.h"
#include "view/row_path.h"

struct browser;

/* A place that Backspace returns to. */
struct bookmark {
    uint32_t tab;
    enum grouping grouping;
    row_path top, cursor,
        first_visible; /* the zoomed row, the selected one, and the top one on screen */
    struct reduction_rules reduction;
    struct selection selection;
    const char *range; /* the range of time, or NULL */
    /* If `is_set`, the user left this place by a jump to a finding's evidence, and these are the
     * other settings that the jump overwrote. */
    struct earlier_settings {
        bool is_set;
        const char *metric, *imbalance, *filter;
        enum per per;
        enum view_kind kind; /* the tab to which `sort` and `reverse` belong */
        enum sort_key sort;
        bool reverse;
    } from_evidence;
};

/* Sets the initial cursor and open rows. A tree starts with its hot path open. */
void navigate_to_start(struct browser *browser);

/* Returns whether it handled the action. */
bool navigate_act(struct browser *browser, enum action action);

/* Selects a row and opens its ancestors. NULL or the root changes nothing. */
void navigate_to(struct browser *browser, struct row *row);
/* Moves the cursor down by this many lines of the table, or up if `rows` is negative. */
void navigate_by(struct browser *browser, int rows);
/* Switches to the tree view and selects the row of the scope with this slot, or else the row of its
 * nearest ancestor. Returns that row, which may be the root, or NULL on failure. */
struct row *navigate_to_context(struct browser *browser, uint32_t slot);
/* Shows only this row and the rows below it; the root ends the zoom. It adds no bookmark. */
void navigate_zoom(struct browser *browser, struct row *row);

struct bookmark bookmark_here(struct browser *browser);
void bookmark_free(struct bookmark *bookmark);
/* Restores only the zoom, the cursor and the scroll position, in the current tab. */
void bookmark_return_in_tab(struct browser *browser, const struct bookmark *bookmark);

/* Like tabs_apply, but as a step that Backspace undoes. */
bool navigate_apply(struct browser *browser, struct request change);

/* Like navigate_apply, but also closes the panes, switches to a view and sorts it by this key. */
bool navigate_to_evidence(struct browser *browser, struct request change, enum view_kind kind,
                          enum sort_key sort);
