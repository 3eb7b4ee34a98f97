/* The rows of a view that match a pattern, in the order of display, closed ones included. */
#pragma once

#include "base/progress.h"
#include "view/view.h"

struct search {
    struct view *view;
    struct matchers *matchers;
    bool by_ranges; /* the counts come from the tree itself, without making rows */
    uint32_t count;
    struct progress_meter meter; /* of the matchers */
};

/* Free it before its view, even if it fails. It is invalid once the study has an error. */
bool search_start(struct search *search, struct view *view, const char *pattern,
                  struct error *error);
void search_free(struct search *search);

/* The matches before a row. */
uint32_t search_rank(struct search *search, struct row *row);
/* Where to look first, or NULL. */
struct row *search_costliest(struct search *search);
/* The next match after or before a row, wrapping round. NULL if there is none. */
struct row *search_step(struct search *search, struct row *from, bool forward);
