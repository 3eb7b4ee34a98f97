/* The interactive browser: its state, and the loop that turns events into screens. */
#pragma once

#include "base/array.h"
#include "base/memory.h"
#include "study/spread.h"
#include "ui/cli/session.h"
#include "ui/term/line_edit.h"
#include "ui/term/terminal.h"
#include "view/row_path.h"
#include "view/share.h"
#include "view/source.h"

/* One of the four views, and where the user is in it. */
struct tab {
    struct view *view;  /* made when first shown */
    struct row *cursor; /* NULL if there are no rows */
    struct row *first;  /* on the screen; NULL lets the table choose */
    enum sort_key sort;
    bool reverse;
    /* Where the user was in a view that has been dropped, until it is made again. */
    struct {
        open_rows open;
        row_path top, cursor;
    } memory;
};

/* Where Backspace leads. */
struct bookmark {
    enum view_kind kind;
    enum grouping grouping;
    row_path top, cursor, first;
    text_list hide;
    uint32_t thread;
};

/* What a click in some part of the last screen means. */
struct click_target {
    int y, start, end;
    enum {
        TARGET_ACTION,
        TARGET_ROW,
        TARGET_MARKER,
        TARGET_COLUMN,
        TARGET_THREAD,
        TARGET_ITEM
    } kind;
    uint32_t number;
    struct row *row;
};

struct browser;

/* Something that shares the screen with the rows or covers them, and sees actions first. */
struct pane {
    void (*draw)(struct browser *browser, struct area area);
    /* Returns whether it took the action. */
    bool (*act)(struct browser *browser, enum action action);
    const struct hint *hints;
};

/* A line to type in at the bottom. */
struct prompt {
    const char *label;
    /* Returns whether the prompt is done. */
    bool (*accept)(struct browser *browser, const char *text);
    /* The rest is optional. */
    void (*preview)(struct browser *browser, const char *text);
    void (*cancel)(struct browser *browser);
    const char *advice;
    bool lists_metrics;
    bool takes_one_key;
};

struct page_line {
    enum style style;
    const char *label, *text; /* either may be "" */
};

struct browser {
    struct session *session; /* its study is the current one */
    struct request request;  /* the settings as they stand; `layout.kind` is the current tab */
    struct tab tabs[VIEW_KINDS];
    ARRAY(struct bookmark) history;
    struct names strings; /* typed and composed text, kept until the end */
    bool quitting;

    id_list metrics, columns; /* shown */
    bool metrics_chosen;      /* by the user */
    size_t first_column;
    struct {
        uint32_t depth; /* the one at the left edge */
        int step;       /* 0: choose anew */
    } indent;
    struct area rows_area, pane_area;
    ARRAY(struct click_target) targets;

    const char *search_text; /* or NULL */
    struct search search;    /* of the current view, once `search.view` is set */
    struct share share;

    const struct prompt *prompt;
    struct line_edit line;
    bool preview_due;
    const char *earlier_text; /* what the prompt replaces */
    struct bookmark origin;   /* where the user was when it opened */
    open_rows origin_open;    /* and what was open */
    struct {
        enum view_kind kind;
        open_rows open; /* in that view, before the filter opened its paths */
    } unfiltered;

    const char *message; /* until the next key */
    enum style message_style;
    bool message_points; /* at the prompt's cursor */

    const struct pane *overlay, *side_pane;
    bool flame;
    struct {
        const char *title;
        ARRAY(struct page_line) lines;
        struct names strings;
        int first, cursor;
    } page;
    struct {
        struct source file;
        const struct row *row; /* whose place is shown */
        uint32_t place;        /* 0 is the definition, the rest are call sites */
        struct row sites;      /* holds the row split by them */
        uint32_t line;
        int first;
    } source;
    struct {
        const struct row *row; /* whose values are held */
        uint32_t metric, chosen;
        struct spread spreads[SIDES];
    } threads;
};

/* Takes over the session's view. The terminal must be open. */
struct browser *browser_new(struct session *session);
void browser_free(struct browser *browser);

void browser_handle(struct browser *browser, struct event event);
/* Does the work that was put off while keys were queued, and draws. */
void browser_show(struct browser *browser);
void browser_run(struct browser *browser);

static inline struct tab *current_tab(struct browser *browser)
{
    return &browser->tabs[browser->request.layout.kind];
}

static inline struct study *current_study(const struct browser *browser)
{
    return browser->session->study;
}

const char *browser_keep(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
void browser_warn(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* From a column up to the pen. */
void browser_add_target(struct browser *browser, int start, const struct pen *pen,
                        struct click_target target);
