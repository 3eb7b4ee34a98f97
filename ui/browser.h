/* The interactive browser: its state, and the loop that turns events into screens. */
#pragma once

#include "base/array.h"
#include "base/memory.h"
#include "ui/cli/session.h"
#include "ui/column_keys.h"
#include "ui/find.h"
#include "ui/focus.h"
#include "ui/live.h"
#include "ui/navigate.h"
#include "ui/overview.h"
#include "ui/pane.h"
#include "ui/prompt.h"
#include "ui/summary_cache.h"
#include "ui/table.h"
#include "ui/tabs.h"
#include "ui/term/terminal.h"

/* A clickable span of the screen as it was last drawn, and what a click on it does. */
struct click_target {
    int y, start, end; /* the line, and the range of screen columns */
    /* TARGET_EXPANDER is the triangle that opens a row. TARGET_ITEM is an entry of a pane. */
    enum { TARGET_ACTION, TARGET_ROW, TARGET_EXPANDER, TARGET_COLUMN, TARGET_ITEM } kind;
    uint32_t number; /* the action, column or item, depending on `kind` */
    struct row *row; /* for TARGET_ROW and TARGET_EXPANDER */
    void (*on_click)(void *state, uint32_t item); /* a pane's callback for a click on its items */
    void *state;                                  /* the first argument of `on_click` */
};

struct browser {
    struct session *session; /* owns the profiles and the current study */
    struct request request;  /* the current settings */
    struct tab tabs[TAB_COUNT];
    uint32_t tab;        /* the index of the current tab */
    bool has_chosen_row; /* the user, and not the browser, has selected a row */
    struct metric_choices inactive_metrics;
    ARRAY(struct bookmark) history; /* the stack of places that Backspace returns to */
    struct names strings;           /* the strings of browser_intern */
    bool quitting;
    /* The header's text about ranks and threads. It is cached because counting ranks is too slow to
     * repeat for every key. */
    const char *threads_text;

    struct shown_columns shown;
    struct table_state table;
    struct finder finder;
    struct summary_cache summary_cache;
    struct live live;
    struct overview overview;
    struct {
        bool is_searched;  /* the search for the program's source files need not be repeated */
        bool is_found;     /* that search found a file; browser_recover may clear this */
        bool is_automatic; /* the source pane opened by itself, because there is room */
        bool was_closed;   /* the user closed it, so it no longer opens beside a table */
    } source;
    /* The flame graph's hue for each package, so that a zoom does not change the colours. */
    struct map flame_hues;
    enum report_format format_to_write; /* for the file that the user is exporting */

    const struct prompt *prompt; /* the open prompt, or NULL */
    struct typing typing;

    const char *message; /* shown until the next key */
    enum style message_style;
    bool is_message_at_cursor; /* the message is drawn with an arrow to the prompt's cursor */

    /* Each may be NULL. The main pane replaces the table, the side pane stands beside or under it,
     * and the overlay covers both. */
    struct pane *main_pane, *side_pane, *overlay;
    enum focus focus;

    /* Each drawing sets these. */
    struct area body; /* between the header and the footer */
    ARRAY(struct click_target) targets;
};

/* Takes ownership of the session's view. The terminal must be open. */
struct browser *browser_new(struct session *session);
void browser_free(struct browser *browser);

/* Updates `threads_text`. Call this after the profile has changed. */
void browser_update_threads_text(struct browser *browser);

/* If work was stopped or a read failed, drops the incomplete values, turns off whatever would
 * repeat that work, shows a message and returns true. */
bool browser_recover(struct browser *browser);

/* Acts on one key, mouse event, resize or hangup. It does not redraw the screen. */
void browser_handle(struct browser *browser, struct event event);
/* Previews the text that was typed at a prompt, and draws the screen. */
void browser_show(struct browser *browser);
/* Makes and draws what the overview still lacks. Call this when no key is queued. */
void browser_idle(struct browser *browser);
/* Draws and handles events until the user quits. */
void browser_run(struct browser *browser);

static inline struct tab *current_tab(struct browser *browser)
{
    return &browser->tabs[browser->tab];
}

static inline bool in_overview(const struct browser *browser)
{
    return browser->tab == TAB_OVERVIEW || browser->overview.is_pending;
}

static inline struct study *current_study(const struct browser *browser)
{
    return browser->session->study;
}

/* Formats a string that stays valid until the browser is freed. */
const char *browser_intern(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* These show a message in the footer until the next key. */
void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_warn(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* Makes the text from screen column `start` up to the pen clickable, until the next drawing. */
void browser_add_target(struct browser *browser, int start, const struct pen *pen,
                        struct click_target target);
