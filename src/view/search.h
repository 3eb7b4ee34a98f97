/* The rows of a view that match a pattern, in display order. Closed rows are searched too, except
 * in a callers or callees view that is not zoomed. A node of a call graph is searched only once. */
#pragma once

#include "base/progress.h"
#include "view/view.h"

struct search {
    struct view *view;
    struct matchers *matchers;
    bool counts_from_tree;       /* the counts come from the tree itself, without making rows */
    uint32_t count;              /* of the matches in the view's top and below it */
    struct progress_meter meter; /* reports the matchers' progress */
};

/* Counts the matches, and fails if the pattern is bad. Free the search before its view, even if
 * this fails. If the study's error is set later, the search is no longer valid. */
bool search_start(struct search *search, struct view *view, const char *pattern,
                  struct error *error);
void search_free(struct search *search);

/* Counts the matches before a row. */
uint32_t search_rank(struct search *search, struct row *row);
/* Returns the view's top if that matches, or else the costliest match, or NULL. */
struct row *search_costliest(struct search *search);
/* Returns the next match after or before a row, wrapping round, or NULL if there is none. */
struct row *search_step(struct search *search, struct row *from, bool forward);
