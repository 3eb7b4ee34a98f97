/* Parses --thread and --rank, which select the threads whose values are shown. */
#pragma once

#include "base/text.h"
#include "model/profile.h"

#define SELECT_WORKERS "workers"

/* The arguments of --thread and --rank. Each is a list such as "5" or "0-3,8", or NULL for all.
 * `threads` may also be SELECT_WORKERS, which leaves the helpers out. */
struct selection {
    const char *threads; /* positions in the profile's list of threads */
    const char *ranks;   /* rank numbers */
};

static inline bool selection_is_all(struct selection selection)
{
    return !selection.threads && !selection.ranks;
}

static inline bool selection_is_of_workers(struct selection selection)
{
    return texts_equal(selection.threads, SELECT_WORKERS);
}

bool selection_is_list(const char *text);
bool selection_is_thread_argument(const char *text);

/* Fills `threads` with the ascending positions of the threads that match both lists. SELECT_WORKERS
 * matches every thread here, so the caller must leave the helpers out. `label` names the profile in
 * an error message. */
bool selection_resolve(struct selection selection, const struct profile *profile, const char *label,
                       id_list *threads, struct error *error);

/* Formats ascending positions as a list such as "0-3,8", in a new string. */
char *selection_format_list(const id_list *threads);
