#include "report/html_source.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/path.h"
#include "model/values.h"
#include "present/number.h"
#include "present/shorten.h"
#include "report/markup.h"
#include "view/source.h"
#include "view/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HOT_LINES = 20, CONTEXT_LINES = 3, MAX_LINE_BYTES = 400, MAX_NAME_WIDTH = 120 };

typedef ARRAY(const struct row *) row_list;

static row_list list_hot_lines(struct view *lines, uint32_t column)
{
    const double min_share = 0.002;
    struct rows all = row_children(lines, &lines->root);
    row_list hot = {0};
    for (uint32_t i = 0; i < all.count && hot.count < MAX_HOT_LINES; i++) {
        double cost = all.at[i]->values[column];
        if (!(cost > 0) || cost < min_share * fabs(lines->root.values[column]))
            break;
        struct row_facts facts = row_facts(lines, all.at[i]);
        if (facts.line && source_is_file_name(facts.file))
            array_push(&hot, all.at[i]);
    }
    return hot;
}

static void put_code(FILE *out, const struct source *source, const char *line)
{
    static const char *const classes[] = {
        [SYNTAX_CODE] = "code", [SYNTAX_COMMENT] = "comment", [SYNTAX_STRING] = "string"};
    for (const char *at = line; *at && at - line < MAX_LINE_BYTES;) {
        enum syntax kind;
        size_t size = source_syntax_at(source, at, &kind);
        /* A piece ends before a tab. At the tab its size is 0, and four blanks are written. */
        size = size < strcspn(at, "\t") ? size : strcspn(at, "\t");
        char *piece =
            size ? format_text("%.*s", size < MAX_LINE_BYTES ? (int)size : MAX_LINE_BYTES, at)
                 : format_text("    ");
        fprintf(out, "<span class=%s>", classes[kind]);
        markup_put_xml(out, piece);
        fputs("</span>", out);
        free(piece);
        at += size ? size : 1;
    }
}

static void put_margin(FILE *out, const struct view *view, const struct row *row, uint32_t column,
                       uint32_t line)
{
    fprintf(out, "%11s %7s <span class=faint>%6u</span>  ",
            row ? number_of_cell(view, row, column).text : "",
            row ? percent_of_cell(view, row, column).text : "", line);
}

/* Prints each hot line with the lines around it. `hot` lists line numbers in ascending order. */
static void put_excerpts(FILE *out, const struct source *source, const id_list *hot,
                         uint32_t column)
{
    uint32_t first_unprinted = 1;
    array_each (centre, hot) {
        uint32_t line =
            *centre > first_unprinted + CONTEXT_LINES ? *centre - CONTEXT_LINES : first_unprinted;
        fputs(line > first_unprinted && centre > hot->items
                  ? "<div class=faint>                       ...</div>"
                  : "",
              out);
        for (; line <= *centre + CONTEXT_LINES && line <= source->lines.count; line++) {
            fputs(id_list_has_sorted(hot, line) ? "<div class=hot>" : "<div>", out);
            put_margin(out, source->costs, source_row(source, line), column, line);
            put_code(out, source, source->lines.items[line - 1]);
            fputs("</div>", out);
        }
        first_unprinted = line;
    }
}

static void put_file(FILE *out, const struct view *lines, const row_list *hot, const char *file,
                     uint32_t column, const struct source_hints *hints)
{
    struct source source;
    source_open(&source, lines->study, file, hints);
    fputs("<h3>", out);
    markup_put_xml(out, path_basename(file));
    fprintf(out, "<span class=faint>%s</span></h3>\n<div class=rows>",
            source.text ? "" : "the file was not found");
    id_list numbers = {0};
    array_each (row, hot) {
        struct row_facts facts = row_facts(lines, *row);
        if (strcmp(facts.file, file) != 0)
            continue;
        if (facts.line <= source.lines.count) {
            array_push(&numbers, facts.line);
            continue;
        }
        /* The file is missing or too short, so the procedure's name stands in for the line. */
        char *name = shorten_name(facts.procedure, file, MAX_NAME_WIDTH, "..");
        fputs("<div>", out);
        put_margin(out, lines, *row, column, facts.line);
        markup_put_xml(out, name);
        fputs("</div>", out);
        free(name);
    }
    array_sort(&numbers, ids_ascending);
    put_excerpts(out, &source, &numbers, column);
    fputs("</div>\n", out);
    array_free(&numbers);
    source_close(&source);
}

void html_put_hot_source(FILE *out, struct study *study, uint32_t metric,
                         const struct source_hints *hints)
{
    struct view *lines = view_new(study, (struct layout){VIEW_FLAT, .grouping = BY_LINE},
                                  (struct sort_order){metric, .key = SORT_EXCLUSIVE}, NULL, NULL,
                                  &(struct error){0});
    uint32_t column = column_index(metric, EXCLUSIVE);
    row_list hot = lines ? list_hot_lines(lines, column) : (row_list){0};
    fputs(hot.count ? "<h2>Hot source lines, by their own cost</h2>\n" : "", out);
    array_each (row, &hot) {
        const char *file = row_facts(lines, *row).file;
        /* Each file is printed once, at its hottest line. */
        const struct row **first = hot.items;
        while (strcmp(row_facts(lines, *first).file, file) != 0)
            first++;
        if (first == row)
            put_file(out, lines, &hot, file, column, hints);
    }
    array_free(&hot);
    view_free(lines);
}
