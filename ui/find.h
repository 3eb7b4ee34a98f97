/* The prompts that take a pattern or a formula: search, filter and derive. */
#pragma once

#include "ui/term/keys.h"
#include "view/row_path.h"
#include "view/share.h"

struct browser;

struct finder {
    const char *text;     /* the search pattern, or NULL */
    struct search search; /* the matches in the current view; valid if `search.view` is set */
    struct share share;   /* the matches' fraction of the total cost */
    struct {
        enum view_kind kind; /* the view in which the filter was set */
        open_rows open;      /* the rows that were open in that view before the filter */
    } unfiltered;
};

/* Call this after the rows, their order or the zoom have changed. The search restarts on demand. */
void finder_forget_rows(struct finder *finder);
void finder_free(struct finder *finder);

/* Returns whether it handled the action. */
bool find_act(struct browser *browser, enum action action);

/* Returns the search of the current view, and starts it if needed. Returns NULL if there is no
 * pattern, or if the search fails to start. */
struct search *find_current_search(struct browser *browser);
void find_end_search(struct browser *browser);
/* NULL or empty text clears the filter. Fails, with a message, if the view cannot be rebuilt. */
bool find_set_filter(struct browser *browser, const char *text);
