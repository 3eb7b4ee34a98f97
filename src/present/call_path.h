/* A path of calls in one line: "main > step > relax". */
#pragma once

#include "view/view.h"

/* Returns a new string with the calls from `first` down to `last`. If `first` is NULL, the path
 * starts at main, or without a main at the outermost call. If the text is wider than `width`, an
 * ellipsis replaces the outer calls. */
char *call_path_text(const struct view *view, const struct row *first, const struct row *last,
                     int width, const char *arrow, const char *ellipsis);
