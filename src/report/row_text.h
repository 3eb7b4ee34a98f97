/* Describes a row in one line, for pasting into a message. */
#pragma once

#include "view/view.h"

/* Returns a new string with the path to the row, its place, and its costs in the sort metric. */
char *row_text(const struct view *view, const struct row *row);
