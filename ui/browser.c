#include "ui/browser.h"

#include "base/error.h"
#include "base/index.h"
#include "base/names.h"
#include "present/wording.h"
#include "study/study.h"
#include "ui/actions.h"
#include "ui/column_keys.h"
#include "ui/find.h"
#include "ui/live.h"
#include "ui/navigate.h"
#include "ui/overview.h"
#include "ui/panes/context_lines.h"
#include "ui/panes/timeline_pane.h"
#include "ui/prompt.h"
#include "ui/screen.h"
#include "ui/tabs.h"
#include "ui/term/keys.h"
#include "view/view.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

PRINTF_LIKE(2, 0)
static const char *intern_formatted(struct browser *browser, const char *format, va_list arguments)
{
    char *text = vformat_text(format, arguments);
    name_id id = names_add(&browser->strings, text, strlen(text));
    free(text);
    return names_text(&browser->strings, id);
}

const char *browser_intern(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = intern_formatted(browser, format, arguments);
    va_end(arguments);
    return text;
}

void browser_say(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    browser->message = intern_formatted(browser, format, arguments);
    browser->message_style = STYLE_TITLE;
    va_end(arguments);
}

void browser_warn(struct browser *browser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    browser->message = intern_formatted(browser, format, arguments);
    browser->message_style = STYLE_WARNING;
    va_end(arguments);
}

void browser_add_target(struct browser *browser, int start, const struct pen *pen,
                        struct click_target target)
{
    target.y = pen->y;
    target.start = start;
    target.end = pen->x;
    array_push(&browser->targets, target);
}

/* Shows one of these, in order of preference: the first warning, the keys for a growing recording,
 * or the first caveat. The overview opens without a caveat. */
static void show_first_message(struct browser *browser)
{
    const struct session *session = browser->session;
    text_list remarks = text_list_copy(&session->study->warnings);
    bool has_warnings = remarks.count > 0;
    if (view_why_no_calls(current_tab(browser)->view))
        array_push(&remarks, session->profile->why_no_calls);
    array_each (caveat, &session->profile->caveats)
        array_push(&remarks, *caveat);
    if (!has_warnings && live_state(browser))
        browser_say(browser, "Following the recording. %s pauses, and %s shows only the last %d s.",
                    action_key_name(ACTION_PAUSE).text, action_key_name(ACTION_LAST_SECONDS).text,
                    RECENT_SECONDS);
    else if (has_warnings || (remarks.count && !session->options->opens_on_overview))
        browser_warn(browser, "%s: %s%s", has_warnings ? "Warning" : "Note", remarks.items[0],
                     remarks.count > 1 ? browser_intern(browser, " (press %s for more)",
                                                        action_key_name(ACTION_DETAILS).text)
                                       : "");
    array_free(&remarks);
}

void browser_update_threads_text(struct browser *browser)
{
    char *threads = wording_of_threads(browser->session->profile);
    browser->threads_text = browser_intern(browser, "%s", threads);
    free(threads);
}

struct browser *browser_new(struct session *session)
{
    struct browser *browser = allocate(1, sizeof *browser);
    browser->session = session;
    browser->table.width = COLS;
    browser->body = (struct area){1, LINES - 3, .width = COLS};
    study_set_progress(session->study, &terminal_progress);
    terminal_begin_work();
    browser_update_threads_text(browser);
    tabs_start(browser);
    navigate_to_start(browser);
    show_first_message(browser);
    browser->overview.is_pending = browser->overview.follows_finding =
        session->options->opens_on_overview;
    browser->focus = in_overview(browser) ? FOCUS_FINDINGS : FOCUS_ROWS;
    if (session->options->view == PAGE_TIMELINE)
        timeline_show(browser, session->request.layout.grouping == BY_ACTIVITY);
    return browser;
}

void browser_free(struct browser *browser)
{
    panes_close(browser);
    tabs_free(browser);
    array_each (bookmark, &browser->history)
        bookmark_free(bookmark);
    array_free(&browser->history);
    typing_free(&browser->typing);
    finder_free(&browser->finder);
    summary_cache_free(&browser->summary_cache);
    shown_columns_free(&browser->shown);
    array_free(&browser->targets);
    map_free(&browser->flame_hues);
    names_free(&browser->strings);
    free(browser);
}

bool browser_recover(struct browser *browser)
{
    struct error error = current_study(browser)->error;
    if (!failed(&error))
        return false;
    study_recover(current_study(browser));
    terminal_begin_work();
    find_end_search(browser);
    /* Pretend that no source was found, or the pane would open again and repeat the work. */
    if (browser->source.is_automatic)
        browser->source.is_found = false;
    pane_close(browser, &browser->side_pane);
    tabs_forget_rows(browser);
    tabs_revert_stopped_sort(browser);
    bool shows_imbalance = current_study(browser)->first_spread_metric != NO_ID;
    if (shows_imbalance)
        columns_toggle_imbalance(browser);
    browser_warn(browser, "%s", error.text);
    return true;
}

void browser_handle(struct browser *browser, struct event event)
{
    if (event.kind == EVENT_NONE || (event.kind == EVENT_KEY && !event.key))
        return;
    terminal_begin_work();
    browser->quitting = event.kind == EVENT_HANGUP;
    if (event.kind == EVENT_RESIZE) {
        table_reset_indent(&browser->table);
        return;
    }
    /* A message that a click brought up stays when the button is released. */
    if (event.kind != EVENT_RELEASE) {
        browser->message = NULL;
        browser->is_message_at_cursor = false;
    }
    enum action action = event.kind == EVENT_KEY ? action_of_key(event.key) : ACTION_NONE;
    if (action != ACTION_QUIT)
        overview_finish_opening(browser);
    screen_update_source(browser);
    overview_follow_finding(browser);
    if (browser->prompt && event.kind == EVENT_KEY)
        prompt_key(browser, event.key);
    else if (event.kind == EVENT_KEY)
        act(browser, action);
    else if (!browser->prompt)
        act_on_mouse(browser, event);
    browser_recover(browser);
}

void browser_show(struct browser *browser)
{
    prompt_preview(browser);
    browser_recover(browser);
    screen_draw(browser);
    if (browser_recover(browser))
        screen_draw(browser);
    browser->live.was_reloaded = false;
    refresh();
}

void browser_idle(struct browser *browser)
{
    /* Each step is shown as soon as it is done, since on a huge profile each takes a while. */
    if (overview_finish_opening(browser))
        browser_show(browser);
    if (summary_cache_make_while_idle(browser))
        browser_show(browser);
    if (context_lines_make_while_idle(browser))
        browser_show(browser);
}

void browser_run(struct browser *browser)
{
    while (!browser->quitting) {
        browser_show(browser);
        browser_idle(browser);
        if (live_timeout(browser) == 0) {
            live_refresh(browser);
            context_lines_make_while_idle(browser);
            browser_show(browser);
        }
        /* Over a slow link keys queue up; only the screen after the last of them is sent. */
        for (struct event event = terminal_read(live_timeout(browser)); event.kind != EVENT_NONE;
             event = terminal_read(0)) {
            browser_handle(browser, event);
            if (browser->quitting)
                return;
        }
    }
}
