#include "report/text_name.h"

#include "base/memory.h"
#include "base/text.h"
#include "present/shorten.h"
#include "study/shapes/part.h"
#include "study/study.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INDENT_LEVELS = 40, MIN_ROOM_FOR_SITE_LINE = 17 };

static void put_sanitized(FILE *out, const char *before, const char *text, const char *after)
{
    char *safe = text_sanitize(text);
    fprintf(out, "%s%s%s", before, safe, after);
    free(safe);
}

/* A line or instruction at the top level has no parent row that would show its procedure. */
static bool needs_procedure_name(const struct view *view, const struct row *row)
{
    return part_is_inside_procedure(row_part(row)) && *row_facts(view, row).procedure &&
           !row_depth(view, row);
}

/* Writes what stands before the name: the indentation, the depth if it exceeds `max_levels`, and
 * the line of the call or the instruction's address, if any. Returns the number of columns
 * written. */
static int put_prefix(const struct name_column *column, const struct row *row, int indent_width,
                      uint32_t max_levels)
{
    const struct view *view = column->view;
    FILE *out = column->out;
    uint32_t depth = row_depth(view, row);
    int used =
        fprintf(out, "%*s", indent_width * (int)(depth < max_levels ? depth : max_levels), "");
    if (depth > max_levels)
        used += fprintf(out, "[%u] ", depth);
    uint32_t site_line = row_facts(view, row).site_line;
    if (site_line && view->layout.kind == VIEW_TREE &&
        (!column->width || column->width - used >= MIN_ROOM_FOR_SITE_LINE))
        used += fprintf(out, "%u: ", site_line);
    struct row_facts facts = row_facts(view, row);
    if (facts_have_disassembly(&facts))
        used += fprintf(out, "%" PRIx64 ": ", facts.address);
    return used;
}

static void put_whole_name(const struct name_column *column, const struct row *row)
{
    const struct view *view = column->view;
    FILE *out = column->out;
    struct row_facts facts = row_facts(view, row);
    put_prefix(column, row, 2, MAX_INDENT_LEVELS);
    put_sanitized(out, "", shown_name(facts.name), "");
    if (needs_procedure_name(view, row))
        put_sanitized(out, " in ", facts.procedure, "");
    fprintf(out, "%s", row_name_suffix(view, row));
}

static void put_fitted_name(const struct name_column *column, const struct row *row)
{
    enum { MIN_WIDTH_FOR_FULL_INDENT = 70, MIN_NAME_WIDTH = 12 };
    const struct view *view = column->view;
    struct row_facts facts = row_facts(view, row);
    int indent_width =
        column->width < MIN_WIDTH_FOR_FULL_INDENT && view->layout.kind == VIEW_TREE ? 1 : 2;
    int room = column->width - put_prefix(column, row, indent_width,
                                          (uint32_t)(column->width * 2 / 5 / indent_width));
    int room_with_suffix = room;
    const char *suffix = row_name_suffix(view, row);
    /* In a comparison, the name is shortened to make room for the suffix, which may say that the
     * row is new or gone. Otherwise the suffix is dropped if it does not fit. */
    room -= study_compares(view->study) && room > MIN_NAME_WIDTH ? (int)strlen(suffix) : 0;
    char *name = shorten_name(facts.name, facts.file, room, TEXT_ELLIPSIS);
    if (needs_procedure_name(view, row)) {
        int procedure_room = room - text_width(name) - (int)strlen(" in ");
        char *procedure = shorten_name(facts.procedure, facts.file, procedure_room, TEXT_ELLIPSIS);
        char *both = format_text("%s in %s", name, procedure);
        free(procedure);
        free(name);
        name = both;
    }
    name = shorten_clip(name, room, TEXT_ELLIPSIS);
    fprintf(column->out, "%s%s", name,
            text_width(name) + (int)strlen(suffix) <= room_with_suffix ? suffix : "");
    free(name);
}

void text_put_name(const struct name_column *column, const struct row *row)
{
    if (column->width)
        put_fitted_name(column, row);
    else
        put_whole_name(column, row);
}
