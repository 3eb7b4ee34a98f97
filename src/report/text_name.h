/* The last column of a text report: a row's depth and name. */
#pragma once

#include "view/view.h"

#include <stdio.h>

#define TEXT_ELLIPSIS ".."

struct name_column {
    const struct view *view;
    FILE *out;
    int width; /* 0 prints names whole, and as the profile spells them */
};

void text_put_name(const struct name_column *column, const struct row *row);
