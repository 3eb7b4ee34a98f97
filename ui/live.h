/* Follows a recording that is still growing: loads it again, at most about once a second. */
#pragma once

#include "base/path.h"
#include "ui/term/keys.h"

struct browser;

enum { RECENT_SECONDS = 5 };

struct live {
    bool is_paused;
    /* The profile was reloaded after the last drawing. Panes then keep their selected line or
     * worker, and do not treat the rebuilt row as a new selection. */
    bool was_reloaded;
    double next_refresh;       /* a time of clock_seconds */
    struct path_totals loaded; /* the files' total size and newest mtime at the last load */
    /* The last RECENT_SECONDS of the run as a --time range, such as "12.3:". While that range is
     * shown, the browser's request points to this buffer, so rewriting it at each reload moves the
     * range forward. */
    char recent_range[32];
};

/* Returns the milliseconds until the next refresh. Returns -1 if the profile cannot grow, if
 * following is paused, or while a prompt or an overlay is open. */
int live_timeout(const struct browser *browser);
/* Loads the recording again if its files have changed, and schedules the next refresh. */
void live_refresh(struct browser *browser);

/* Returns "live", "paused" and so on, or NULL if the profile cannot grow. */
const char *live_state(const struct browser *browser);
/* Whether the range of time is the last RECENT_SECONDS of the run. */
bool live_shows_recent(const struct browser *browser);

void live_toggle_pause(struct browser *browser);
void live_toggle_recent(struct browser *browser);
