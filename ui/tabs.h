/* The views of the current study, and the state that survives when they are rebuilt. */
#pragma once

#include "ui/term/keys.h"
#include "view/request.h"
#include "view/row_path.h"

struct browser;

/* There is a tab for each kind of view. The overview has a flat view of its own, so the keys act on
 * its selected procedure as they do on any row. */
enum { TAB_OVERVIEW = VIEW_KIND_COUNT, TAB_COUNT };

/* One view, and where the user is in it. */
struct tab {
    struct view *view;         /* made when first shown */
    struct row *cursor;        /* NULL if there are no rows */
    struct row *first_visible; /* the top row on the screen; NULL lets the table choose */
    enum sort_key sort;
    bool reverse;
    bool was_seen; /* the user has seen it, and may have opened rows */
    /* The open rows, the zoom and the cursor, saved while the view is rebuilt. */
    struct {
        open_rows open;
        row_path top, cursor;
    } saved;
};

/* In some profiles only one metric, "trace time", has timestamps, so a range of time has no other
 * metric. Settings that name metrics then differ between the whole run and a range. This holds the
 * set that is not in use, and the two are swapped when a range is chosen or cleared. */
struct metric_choices {
    const char *metric, *imbalance;
    text_list derive;
};

/* The action that selects each tab. */
extern const enum action tab_actions[TAB_COUNT];

/* Takes the session's request and view as the browser's settings and first tab. */
void tabs_start(struct browser *browser);
void tabs_free(struct browser *browser);

/* Makes the tab the current one. Fails, with a message, if its view cannot be made. */
bool tabs_select(struct browser *browser, uint32_t tab);
/* Returns a tab's view without selecting the tab, and makes it if needed. NULL means failure. */
struct view *tabs_view(struct browser *browser, uint32_t tab);

/* Changes the settings, keeping the open rows, the zoom and the cursor. On failure it shows why and
 * changes nothing. `change` is an edited result of tabs_copy_request, and this call owns it.
 * A change of only the metric to sort by is ignored, unless it needs a new study; see tabs_sort. */
bool tabs_apply(struct browser *browser, struct request change);
struct request tabs_copy_request(const struct browser *browser);
/* Like tabs_apply, but switches to a reloaded profile. It takes ownership of the profile. */
bool tabs_replace_profile(struct browser *browser, struct profile *profile);

/* Clears the pointers to rows that the search, the panes and the click targets hold. */
void tabs_forget_rows(struct browser *browser);

/* Gives the current view the requested order. Call this after `request.metric`, or the tab's `sort`
 * or `reverse`, has changed. */
void tabs_sort(struct browser *browser);
/* If the user stopped a sort and the view kept its old order, restores the settings to match. */
void tabs_revert_stopped_sort(struct browser *browser);
