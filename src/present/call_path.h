/* A path of calls in one line: "main > step > relax". */
#pragma once

#include "view/view.h"

/* A new string with the calls from `first` down to `last`; for NULL, from main or else from the
 * top. Where they are wider than `width`, an ellipsis stands for the outer ones. */
char *call_path_text(const struct view *view, const struct row *first, const struct row *last,
                     int width, const char *arrow, const char *ellipsis);
