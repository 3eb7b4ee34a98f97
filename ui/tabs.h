/* The views of the current study, and what survives when they are made anew. */
#pragma once

#include "ui/term/keys.h"
#include "view/request.h"
#include "view/row_path.h"

struct browser;

/* There is a tab for each kind of view. The overview has a flat view of its own, so the keys act on
 * its selected procedure as they do on any row. */
enum { TAB_OVERVIEW = VIEW_KINDS, TABS };

/* One view, and where the user is in it. */
struct tab {
    struct view *view;  /* made when first shown */
    struct row *cursor; /* NULL if there are no rows */
    struct row *first;  /* on the screen; NULL lets the table choose */
    enum sort_key sort;
    bool reverse;
    bool was_seen; /* by the user, who may have opened rows */
    /* Where the user was in a view that has been dropped, until it is made again. */
    struct {
        open_rows open;
        row_path top, cursor;
    } memory;
};

/* Within a range, a trace that is a metric of its own is the only one. What names metrics is then
 * set aside until the range is left, and the other way round. */
struct metric_choices {
    const char *metric, *imbalance;
    text_list derive;
};

extern const enum action tab_actions[TABS];

void tabs_start(struct browser *browser);
void tabs_free(struct browser *browser);

/* Makes it the current one. Fails, with a message, if its view cannot be made. */
bool tabs_select(struct browser *browser, uint32_t tab);
/* Its view, made if need be, or NULL on failure. The current tab stays. */
struct view *tabs_view(struct browser *browser, uint32_t tab);

/* Changes the settings, keeping the open rows, the zoom and the cursor. On failure it says why and
 * leaves all as it was. `change` is a copy of the browser's request, and is used up. */
bool tabs_apply(struct browser *browser, struct request change);
struct request tabs_copy_request(const struct browser *browser);
/* The same for a later state of the profile, which it takes over. */
bool tabs_replace_profile(struct browser *browser, struct profile *profile);

/* Drops what the search, the panes and the mouse know about rows. */
void tabs_forget_rows(struct browser *browser);

/* After the metric or the tab's sort changed. */
void tabs_sort(struct browser *browser);
/* Takes back that change, if the view has. */
void tabs_follow_stopped_sort(struct browser *browser);
