/* The threads whose values are looked at. */
#pragma once

#include "model/profile.h"

/* The arguments of --thread and --rank. Each is a list such as "5" or "0-3,8", or NULL for all. */
struct selection {
    const char *threads; /* by position */
    const char *ranks;   /* by their own numbers */
};

static inline bool selection_is_all(struct selection selection)
{
    return !selection.threads && !selection.ranks;
}

bool selection_is_list(const char *text);

/* The positions of the threads in both lists, ascending. `whose` names the profile in a failure. */
bool selection_resolve(struct selection selection, const struct profile *profile, const char *whose,
                       id_list *threads, struct error *error);

/* Formats ascending positions as a list such as "0-3,8", in a new string. */
char *selection_list_of(const id_list *threads);
