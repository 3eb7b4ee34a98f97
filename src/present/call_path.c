#include "present/call_path.h"

#include "base/memory.h"
#include "base/text.h"
#include "classify/origin.h"
#include "model/code.h"
#include "present/shorten.h"
#include "present/wording.h"

#include <stdlib.h>

enum { WIDEST_CALLER = 28 };

static const struct row *caller_of(const struct view *view, const struct row *first,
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
    int for_arrow = text_width(arrow) + 2;
    int for_cut = text_width(ellipsis) + for_arrow;
    char *text = wording_of_row(
        view, last, caller_of(view, first, last) ? (width - for_cut) * 2 / 3 : width, ellipsis);
    for (const struct row *row = last; (row = caller_of(view, first, row));) {
        char *name = shorten_clip(wording_of_row(view, row, WIDEST_CALLER, ellipsis), WIDEST_CALLER,
                                  ellipsis);
        bool fits = text_width(name) + for_arrow + text_width(text) +
                        (caller_of(view, first, row) ? for_cut : 0) <=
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
