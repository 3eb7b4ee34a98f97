#include "report/text_name.h"

#include "base/memory.h"
#include "base/text.h"
#include "present/shorten.h"
#include "study/shapes/part.h"
#include "study/study.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INDENT = 40 };

static void put_inert(FILE *out, const char *before, const char *text, const char *after)
{
    char *inert = text_inert(text);
    fprintf(out, "%s%s%s", before, inert, after);
    free(inert);
}

static bool names_its_procedure(const struct view *view, const struct row *row)
{
    return part_is_inside_procedure(row_part(row)) && *row_facts(view, row).procedure &&
           !row_depth(view, row);
}

/* Returns the number of columns written. */
static int put_indent(const struct name_column *column, const struct row *row, int step,
                      uint32_t deepest)
{
    const struct view *view = column->view;
    FILE *out = column->out;
    uint32_t depth = row_depth(view, row);
    int used = fprintf(out, "%*s", step * (int)(depth < deepest ? depth : deepest), "");
    if (depth > deepest)
        used += fprintf(out, "[%u] ", depth);
    uint32_t site_line = row_facts(view, row).site_line;
    if (site_line && view->layout.kind == VIEW_TREE &&
        (!column->width || column->width - used > 16))
        used += fprintf(out, "%u: ", site_line);
    struct row_facts facts = row_facts(view, row);
    if (facts_have_address_and_text(&facts))
        used += fprintf(out, "%" PRIx64 ": ", facts.address);
    return used;
}

static void put_whole_name(const struct name_column *column, const struct row *row)
{
    const struct view *view = column->view;
    FILE *out = column->out;
    struct row_facts facts = row_facts(view, row);
    put_indent(column, row, 2, DEEPEST_INDENT);
    put_inert(out, "", shown_name(facts.name), "");
    if (names_its_procedure(view, row))
        put_inert(out, " in ", facts.procedure, "");
    fprintf(out, "%s", row_remark(view, row));
}

static void put_fitted_name(const struct name_column *column, const struct row *row)
{
    enum { ROOM_FOR_TWO_BLANKS = 70, SHORTEST_NAME = 12 };
    const struct view *view = column->view;
    struct row_facts facts = row_facts(view, row);
    int step = column->width < ROOM_FOR_TWO_BLANKS && view->layout.kind == VIEW_TREE ? 1 : 2;
    int room =
        column->width - put_indent(column, row, step, (uint32_t)(column->width * 2 / 5 / step));
    int whole_room = room;
    const char *remark = row_remark(view, row);
    /* In a comparison, the name is shortened to make room for the remark, which may say that the
     * row is new or gone. Otherwise the remark is dropped if it does not fit. */
    room -= study_compares(view->study) && room > SHORTEST_NAME ? (int)strlen(remark) : 0;
    char *name = shorten_name(facts.name, facts.file, room, TEXT_ELLIPSIS);
    if (names_its_procedure(view, row)) {
        char *procedure =
            shorten_name(facts.procedure, facts.file, room - text_width(name) - 4, TEXT_ELLIPSIS);
        char *both = format_text("%s in %s", name, procedure);
        free(procedure);
        free(name);
        name = both;
    }
    name = shorten_clip(name, room, TEXT_ELLIPSIS);
    fprintf(column->out, "%s%s", name,
            text_width(name) + (int)strlen(remark) <= whole_room ? remark : "");
    free(name);
}

void text_put_name(const struct name_column *column, const struct row *row)
{
    if (column->width)
        put_fitted_name(column, row);
    else
        put_whole_name(column, row);
}
