#include "report/row_text.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"

#include <stdio.h>

static void put_path(FILE *out, const struct view *view, const struct row *row)
{
    ARRAY(const struct row *) path = {0};
    for (; row->level; row = row->parent)
        array_push(&path, row);
    while (path.count) {
        fputs(row_facts(view, array_pop(&path)).name, out);
        fputs(!path.count ? "" : view->layout.kind == VIEW_CALLERS ? " < " : " > ", out);
    }
    array_free(&path);
}

char *row_text(const struct view *view, const struct row *row)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    put_path(out, view, row);
    struct row_facts facts = row_facts(view, row);
    if (facts.line && *facts.file)
        fprintf(out, " (%s:%u)", facts.file, facts.line);
    uint32_t metric = view->order.metric;
    if (metric != NO_ID)
        fprintf(out, ": %s", view->study->metrics.items[metric].name);
    for (enum side side = 0; metric != NO_ID && side < SIDE_COUNT; side++) {
        uint32_t column = column_index(metric, side);
        struct number value = number_of_cell(view, row, column);
        struct number percent = percent_of_cell(view, row, column);
        if (*value.text)
            fprintf(out, ", %s %s%s%s", column_side_name(column), value.text,
                    *percent.text ? " " : "", percent.text);
    }
    return text_stream_close(&text);
}
