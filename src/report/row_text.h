/* One row in one line, to paste into a message. */
#pragma once

#include "view/view.h"

/* A new string: the path to the row, its place and its costs in the metric of the order. */
char *row_text(const struct view *view, const struct row *row);
