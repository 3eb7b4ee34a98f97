#include "present/call_path.h"

#include "base/memory.h"
#include "base/text.h"
#include "classify/origin.h"
#include "model/code.h"
#include "present/shorten.h"
#include "present/wording.h"

#include <stdlib.h>

enum { MAX_CALLER_WIDTH = 28 };

/* Returns the row's caller, or NULL if the path starts at this row. */
static const struct row *next_caller(const struct view *view, const struct row *first,
                                     const struct row *row)
{
    if (row == first || (!first && origin_is_main(row_facts(view, row).name)))
        return NULL;
    do
        row = row->parent;
    while (row->level && !kind_is_frame(row_part(row)->kind));
    return row->level ? row : NULL;
}

char *call_path_text(const struct view *view, const struct row *first, const struct row *last,
                     int width, const char *arrow, const char *ellipsis)
{
    int arrow_width = text_width(arrow) + 2;
    int ellipsis_width = text_width(ellipsis) + arrow_width;
    char *text = wording_of_row(
        view, last, next_caller(view, first, last) ? (width - ellipsis_width) * 2 / 3 : width,
        ellipsis);
    for (const struct row *row = last; (row = next_caller(view, first, row));) {
        char *name = shorten_clip(wording_of_row(view, row, MAX_CALLER_WIDTH, ellipsis),
                                  MAX_CALLER_WIDTH, ellipsis);
        bool fits = text_width(name) + arrow_width + text_width(text) +
                        (next_caller(view, first, row) ? ellipsis_width : 0) <=
                    width;
        char *longer = format_text("%s %s %s", fits ? name : ellipsis, arrow, text);
        free(name);
        free(text);
        text = longer;
        if (!fits)
            break;
    }
    return text;
}
