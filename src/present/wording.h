/* Describes what a study covers. Each function returns a new string. */
#pragma once

#include "view/view.h"

/* Returns "the workers", "ranks 0-3", "the workers of rank 2", the label of the one selected
 * thread, or a list such as "threads 0-3,8". */
char *wording_of_selection(const struct study *study);

/* Returns "8 ranks", "5 threads" or "2 ranks, 8 threads", or "" for a single thread. */
char *wording_of_threads(const struct profile *profile);

/* Returns "3 helpers left out", or "" for none. */
char *wording_of_helpers(uint32_t count);

/* Returns the row's name, shortened towards the width, or "Total" for the root. */
char *wording_of_row(const struct view *view, const struct row *row, int width,
                     const char *ellipsis);

/* Formats a time, such as "1.25 s", with enough digits to tell it from one `step` later. Both
 * are in nanoseconds. */
char *wording_of_moment(int64_t moment, int64_t step);

/* Returns "1.2 s to 2.6 s", or "1.2 s to the end". */
char *wording_of_range(struct time_range range);
