/* What a study covers, in words. Each gives a new string. */
#pragma once

#include "view/view.h"

/* The label of the one thread that is selected, or "threads 0-3,8". */
char *wording_of_selection(const struct study *study);

/* "8 ranks", "5 threads" or "2 ranks, 8 threads"; "" for one. */
char *wording_of_threads(const struct profile *profile);

/* "3 helpers left out"; "" for none. */
char *wording_of_helpers(uint32_t count);

/* Its name, shortened towards the width; "Total" for the root. */
char *wording_of_row(const struct view *view, const struct row *row, int width,
                     const char *ellipsis);

/* A moment with the digits that tell it from one a step away: "1.25 s". */
char *wording_of_moment(int64_t moment, int64_t step);

/* "1.2 s to 2.6 s", or "1.2 s to the end". */
char *wording_of_range(struct time_range range);
