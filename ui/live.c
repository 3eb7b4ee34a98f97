#include "ui/live.h"

#include "base/array.h"
#include "base/error.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "ui/browser.h"
#include "ui/cli/session.h"
#include "ui/clock.h"
#include "ui/summary_cache.h"
#include "ui/tabs.h"
#include "ui/term/terminal.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static bool can_grow(const struct browser *browser)
{
    const struct session *session = browser->session;
    return session->profile->may_grow && !session->options->series && !session->options->repeats &&
           strcmp(session->profile->files.items[0], "-") != 0;
}

int live_timeout(const struct browser *browser)
{
    if (!can_grow(browser) || browser->live.is_paused || browser->prompt || browser->overlay)
        return -1;
    double seconds = browser->live.next_refresh - clock_seconds();
    return seconds > 0 ? (int)(1000 * seconds) + 1 : 0;
}

static void update_recent_range(struct live *live, const struct profile *profile)
{
    struct time_extent extent = {0};
    profile->times.reader->scan(profile->times.state, false, &extent, NULL, &(struct error){0});
    double from = time_in_seconds(extent.length) - RECENT_SECONDS;
    snprintf(live->recent_range, sizeof live->recent_range, "%.1f:", from > 0 ? from : 0);
}

static void load_again(struct browser *browser)
{
    struct session *session = browser->session;
    struct error error = {0};
    struct profile *profile = session_load_again(session, &terminal_progress, &error);
    if (!profile) {
        browser->live.is_paused = true;
        browser_warn(browser, "Paused: %s", error.text);
        return;
    }
    update_recent_range(&browser->live, profile);
    browser->live.was_reloaded = tabs_replace_profile(browser, profile);
    browser->live.is_paused = !browser->live.was_reloaded;
    if (!session->profile->may_grow)
        browser_say(browser, "The recording has ended.");
}

void live_refresh(struct browser *browser)
{
    enum { PAUSE_PER_SECOND_OF_WORK = 4 };
    struct live *live = &browser->live;
    double start = clock_seconds();
    const struct profile *profile = browser->session->profile;
    struct path_totals now = {0};
    path_add_to_totals(&now, profile->directory);
    array_each (path, &profile->files)
        path_add_to_totals(&now, *path);
    if (now.bytes != live->loaded.bytes || now.last_write != live->loaded.last_write) {
        live->loaded = now;
        terminal_begin_work();
        load_again(browser);
        summary_cache_make_while_idle(browser);
    }
    /* Wait several times as long as the refresh took, and refresh at most once a second. Otherwise
     * reloading a large recording would delay keys and take CPU time from the recorded job. */
    double pause = PAUSE_PER_SECOND_OF_WORK * (clock_seconds() - start);
    live->next_refresh = pause < 1 ? start + 1 : clock_seconds() + pause;
}

const char *live_state(const struct browser *browser)
{
    /* A network file system may take this long to show that a file was written. */
    enum { MAX_SILENT_SECONDS = 60 };
    int64_t last_write = browser->live.loaded.last_write;
    return !can_grow(browser)                                           ? NULL
           : browser->live.is_paused                                    ? "paused"
           : last_write && time(NULL) - last_write > MAX_SILENT_SECONDS ? "no longer growing"
                                                                        : "live";
}

bool live_shows_recent(const struct browser *browser)
{
    return browser->request.study.time.range == browser->live.recent_range;
}

void live_toggle_pause(struct browser *browser)
{
    browser->live.is_paused = !browser->live.is_paused;
}

void live_toggle_recent(struct browser *browser)
{
    update_recent_range(&browser->live, browser->session->profile);
    struct request change = tabs_copy_request(browser);
    change.study.time.range = live_shows_recent(browser) ? NULL : browser->live.recent_range;
    tabs_apply(browser, change);
}
