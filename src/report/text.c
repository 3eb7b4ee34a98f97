/* A table for a mail: numbers first, so that no name, however long or wide, disturbs a column. */
#include "report/text.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/wording.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "study/study.h"
#include "view/request.h"
#include "view/view.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUE_WIDTH = 10, PERCENT_WIDTH = 8, USUAL_COLUMNS = 4, DEEPEST_INDENT = 40 };

struct column {
    uint32_t id;
    bool has_percent;
    int width;
    char *heading;
    int heading_width;
};

struct table {
    struct report *report;
    ARRAY(struct column) columns;
    size_t rows;
    bool has_estimates, has_unknowns, has_notes;
};

static void put_inert(FILE *out, const char *before, const char *text, const char *after)
{
    char *inert = text_inert(text);
    fprintf(out, "%s%s%s", before, inert, after);
    free(inert);
}

static id_list choose_columns(const struct report *report, size_t *left_out)
{
    const struct view *view = report->view;
    const struct study *study = view->study;
    id_list columns = {0};
    if (report->options->screen_columns) {
        array_each (column, report->options->screen_columns)
            array_push(&columns, *column);
        return columns;
    }

    id_list metrics = columns_usual_metrics(study, view->order.metric);
    columns = columns_arrange(study, &metrics, view_sort_side(view, INCLUSIVE));
    /* What was asked for is all there; of the rest, a few. */
    size_t kept = 0;
    bool *shown = allocate(study->metrics.count, sizeof *shown);
    for (size_t i = 0; i < columns.count; i++) {
        uint32_t column = columns.items[i];
        uint32_t metric = column_metric(column);
        bool asked = column == CALLS_COLUMN ||
                     (!shown[metric] && study->roles.items[metric].source != FROM_PROFILE);
        if (!asked && kept >= USUAL_COLUMNS)
            continue;
        columns.items[kept++] = column;
        if (column != CALLS_COLUMN)
            shown[metric] = true;
    }
    columns.count = kept;
    array_each (metric, &study->listed)
        *left_out += !shown[*metric];
    free(shown);
    array_free(&metrics);
    return columns;
}

static void add_column(struct table *table, uint32_t id)
{
    const struct study *study = table->report->view->study;
    const struct metric *metric =
        id == CALLS_COLUMN ? NULL : &study->metrics.items[column_metric(id)];
    const char *unit = metric ? number_unit_to_name(metric) : NULL;
    char *heading = unit ? format_text("%s (%s)", metric->name, unit)
                         : format_text("%s", metric ? metric->name : "");
    struct column column = {id, table->columns.count < 2 && !isnan(study_percent_base(study, id)),
                            VALUE_WIDTH, .heading = text_inert(heading)};
    free(heading);
    column.heading_width = text_width(column.heading);
    column.width += column.has_percent ? PERCENT_WIDTH : 0;
    if (column.width < column.heading_width)
        column.width = column.heading_width;
    array_push(&table->columns, column);
}

static void put_heading(const struct table *table)
{
    const struct view *view = table->report->view;
    const struct study *study = view->study;
    const struct profile *profile = study_profile(study);
    FILE *out = table->report->out;
    put_inert(out, "", profile->title, "");
    fprintf(out, " (%s), %s", profile->format, view_kind_names[view->layout.kind]);
    if (view->layout.kind == VIEW_FLAT)
        fprintf(out, " by %s", grouping_names[view->layout.grouping]);
    if (study->runs[THIS_RUN].selected.count) {
        char *selection = wording_of_selection(study);
        put_inert(out, ", only ", selection, "");
        free(selection);
    } else if (profile->threads.count > 1) {
        fprintf(out, ", sum of %u threads", profile->threads.count);
    }
    fputs("\n\n", out);

    int owed = 0;
    array_each (column, &table->columns) {
        owed += column->width - column->heading_width;
        if (column->heading_width)
            fprintf(out, "%*s%s", owed, "", column->heading);
        owed = (column->heading_width ? 0 : owed) + 2;
    }
    putc('\n', out);
    array_each (column, &table->columns)
        fprintf(out, "%*s  ", column->width, column_side_name(column->id));
    fputs("name\n", out);
}

static void put_values(struct table *table, const struct row *row)
{
    const struct view *view = table->report->view;
    FILE *out = table->report->out;
    array_each (column, &table->columns) {
        struct number value = number_of_cell(view, row, column->id);
        fprintf(out, "%*s", column->width - (column->has_percent ? PERCENT_WIDTH : 0), value.text);
        if (column->has_percent)
            fprintf(out, "%*s", PERCENT_WIDTH, percent_of_cell(view, row, column->id).text);
        fputs("  ", out);
        table->has_estimates |= value.text[0] == '~';
        table->has_unknowns |= value.text[0] == '?';
    }
}

static bool put_row(void *state, struct row *row)
{
    struct table *table = state;
    const struct view *view = table->report->view;
    FILE *out = table->report->out;
    struct row_facts facts = row_facts(view, row);
    uint32_t depth = row_depth(view, row);
    put_values(table, row);
    fprintf(out, "%*s", 2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT)
        fprintf(out, "[%u] ", depth);
    if (facts.site_line && view->layout.kind == VIEW_TREE)
        fprintf(out, "%u: ", facts.site_line);
    put_inert(out, "", facts.name, "");
    if (row_part(row)->role == ROLE_LINE && *facts.procedure && !depth)
        put_inert(out, " in ", facts.procedure, "");
    fprintf(out, "%s\n", row_remark(view, row));
    table->rows++;
    return !ferror(out);
}

/* A blank line goes before the first. */
PRINTF_LIKE(2, 3) static void put_note(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    put_inert(table->report->out, table->has_notes ? "" : "\n", text, "\n");
    table->has_notes = true;
    free(text);
}

static void put_notes(struct table *table, size_t metrics_left_out)
{
    const struct view *view = table->report->view;
    const struct row_choice *choice = &table->report->choice;
    if (!table->rows)
        put_note(table, "No rows.");
    if (choice->cut && choice->default_rule && table->report->options->limit == NO_ID)
        put_note(table, "Rows are left out: this shows %s. --limit and --depth change that.",
                 choice->default_rule);
    else if (choice->cut && choice->limit != NO_ID)
        put_note(table, "Rows are left out: this shows at most %u in a list.", choice->limit);
    if (metrics_left_out)
        put_note(table,
                 "Metrics left out: %zu. Name one with --metric; csv and json have them all.",
                 metrics_left_out);
    if (table->has_estimates)
        put_note(table, "~ marks an estimate.");
    if (table->has_unknowns)
        put_note(table, "? marks a cost that this profile cannot know.");
    if (view_why_no_calls(view))
        put_note(table, "Note: %s", view_why_no_calls(view));
    array_each (caveat, &view->study->runs[THIS_RUN].loaded->caveats)
        put_note(table, "Note: %s", *caveat);
}

void report_text(struct report *report)
{
    struct table table = {.report = report};
    size_t metrics_left_out = 0;
    id_list columns = choose_columns(report, &metrics_left_out);
    array_each (column, &columns)
        add_column(&table, *column);
    array_free(&columns);

    put_heading(&table);
    put_values(&table, &report->view->root);
    fputs("Total\n", report->out);
    row_choice_walk(&report->choice, put_row, &table);
    put_notes(&table, metrics_left_out);
    array_each (column, &table.columns)
        free(column->heading);
    array_free(&table.columns);
}
