/* The numbers come before the name, so a long name cannot shift a column. */
#include "report/text.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/metric.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/paragraph.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "report/table_parts.h"
#include "report/text_name.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "view/view.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VALUE_WIDTH = 10,
    NARROW_RUN_WIDTH = 7, /* the width of a series' columns on a narrow page */
    PERCENT_WIDTH = 8,
    MIN_NAME_WIDTH = 30,
    AMPLE_NAME_WIDTH = 60,
    MIN_WIDE_PAGE = 100
};

struct column {
    uint32_t id;
    bool has_percent;
    int width;
    char *heading;
    int heading_width;
    char *subheading;
};

struct table {
    struct report *report;
    ARRAY(struct column) columns;
    int width, name_width; /* both are 0 if the width is not limited */
    struct table_contents contents;
};

/* Whether the column has the values of one run of a series. */
static bool is_run_column(const struct study *study, uint32_t column)
{
    return column != CALLS_COLUMN &&
           study->infos.items[column_metric(column)].statistic == STATISTIC_IN_RUN;
}

/* Adds the column of one run of a series. If the width is limited, the heading is only the run's
 * number, such as "#2", since the loss column names the metric. */
static void add_run_column(struct table *table, uint32_t id)
{
    const struct study *study = table->report->view->study;
    size_t position = column_metric(id) - study->first_series_metric;
    char *heading = series_heading(study->settings.series, position);
    struct column column = {
        id, .width = table->width && table->width < MIN_WIDE_PAGE ? NARROW_RUN_WIDTH : VALUE_WIDTH,
        .heading = table->width ? format_text("#%zu", position + 1)
                                : text_sanitize(study->metrics.items[column_metric(id)].name),
        .subheading = text_sanitize(heading)};
    free(heading);
    column.heading_width = text_width(column.heading);
    column.width =
        (int)fmax(column.width, fmax(column.heading_width, text_width(column.subheading)));
    array_push(&table->columns, column);
}

static void add_column(struct table *table, uint32_t id)
{
    const struct study *study = table->report->view->study;
    const struct metric *metric =
        id == CALLS_COLUMN ? NULL : &study->metrics.items[column_metric(id)];
    const char *unit = metric ? number_heading_unit(metric) : NULL;
    bool is_narrow = table->width && table->width < MIN_WIDE_PAGE;
    char *name = !metric        ? format_text("%s", "")
                 : table->width ? metric_name_without_unit(metric)
                                : format_text("%s", metric->name);
    char *heading = unit ? format_text("%s (%s)", name, unit) : format_text("%s", name);
    free(name);
    size_t max_percent_columns = is_narrow ? 1 : 2;
    struct column column = {
        id, table->columns.count < max_percent_columns && !isnan(study_percent_base(study, id)),
        VALUE_WIDTH, .heading = text_sanitize(heading),
        .subheading = format_text("%s", column_side_name(id))};
    free(heading);
    if (is_narrow)
        column.heading = shorten_clip(column.heading, table->width / 4 + 4, TEXT_ELLIPSIS);
    column.heading_width = text_width(column.heading);
    column.width += column.has_percent ? PERCENT_WIDTH : 0;
    if (column.width < column.heading_width)
        column.width = column.heading_width;
    array_push(&table->columns, column);
}

static int sparkline_room(const struct table *table)
{
    const struct series *series = table->report->view->study->settings.series;
    return series ? (int)sparkline_width(series) + 2 : 0;
}

/* Returns the column to drop next, and notes if it is a run's. That is the rightmost column, except
 * that a series loses its middle runs first, then its first run, and then its last. */
static size_t choose_column_to_drop(struct table *table)
{
    const struct study *study = table->report->view->study;
    const struct column *columns = table->columns.items;
    size_t last = table->columns.count - 1;
    size_t first = last;
    while (first && is_run_column(study, columns[first].id) &&
           is_run_column(study, columns[first - 1].id))
        first--;
    table->contents.has_dropped_run_columns |= is_run_column(study, columns[last].id);
    return first == last ? last : last - first > 1 ? first + 1 : first;
}

/* Drops columns until the names have room or only one column is left, and sets `name_width`. */
static void fit_columns(struct table *table)
{
    int wanted_name_width =
        table->width * 2 / 5 > MIN_NAME_WIDTH ? table->width * 2 / 5 : MIN_NAME_WIDTH;
    wanted_name_width = sparkline_room(table) ? wanted_name_width * 3 / 4 : wanted_name_width;
    table->name_width = table->width - sparkline_room(table);
    array_each (column, &table->columns)
        table->name_width -= column->width + 2;
    while (table->columns.count > 1 && table->name_width < wanted_name_width &&
           table->name_width < AMPLE_NAME_WIDTH) {
        size_t at = choose_column_to_drop(table);
        struct column *column = &table->columns.items[at];
        table->name_width += column->width + 2;
        free(column->heading);
        free(column->subheading);
        memmove(column, column + 1, (--table->columns.count - at) * sizeof *column);
    }
    table->name_width = table->name_width > 0 ? table->name_width : 1;
}

static void put_heading(const struct table *table)
{
    FILE *out = table->report->out;
    char *title = table_title(table->report->view, table->width != 0);
    paragraph_print(out, title, 0, 0, table->width);
    putc('\n', out);
    free(title);

    /* Blanks are written only before a heading, so that the line does not end in any. */
    int padding = 0;
    array_each (column, &table->columns) {
        padding += column->width - column->heading_width;
        if (column->heading_width)
            fprintf(out, "%*s%s", padding, "", column->heading);
        padding = (column->heading_width ? 0 : padding) + 2;
    }
    putc('\n', out);
    array_each (column, &table->columns)
        fprintf(out, "%*s%s  ", column->width - text_width(column->subheading), "",
                column->subheading);
    fprintf(out, "%*sname\n", sparkline_room(table), "");
}

static void put_sparkline(const struct view *view, const struct row *row, FILE *out)
{
    int levels[MAX_SPARKLINE_WIDTH];
    sparkline_levels(view->study, row, view_sort_side(view, INCLUSIVE), levels);
    for (size_t at = 0; at < sparkline_width(view->study->settings.series); at++)
        putc(" _..--==#"[levels[at]], out);
    fputs("  ", out);
}

/* Writes a row's numbers, and returns the text to put after its name. If a change is within its
 * noise, a mark replaces its percentage. In output for scripts, or without a percentage, only the
 * change in the sort metric is marked, and that mark follows the name. */
static const char *put_values(struct table *table, const struct row *row)
{
    const struct view *view = table->report->view;
    FILE *out = table->report->out;
    const char *mark = "";
    array_each (column, &table->columns) {
        int width = column->width - (column->has_percent ? PERCENT_WIDTH : 0);
        struct number value = is_run_column(view->study, column->id)
                                  ? number_of_cell_within(view, row, column->id, width)
                                  : number_of_cell(view, row, column->id);
        bool is_noise = change_is_noise(view->study, row->values, column->id);
        bool replaces_percent = is_noise && table->width && column->has_percent;
        fprintf(out, "%*s", width, value.text);
        if (column->has_percent)
            fprintf(out, "%*s", PERCENT_WIDTH,
                    replaces_percent ? NOISE_WORD : percent_of_cell(view, row, column->id).text);
        fputs("  ", out);
        mark = is_noise && !replaces_percent && column->id == view_change_column(view)
                   ? " [" NOISE_WORD "]"
                   : mark;
        table->contents.has_noise |= replaces_percent || *mark;
        table_track_value_marks(&table->contents, value.text);
    }
    if (view->study->settings.series)
        put_sparkline(view, row, out);
    return mark;
}

static bool put_row(void *state, struct row *row)
{
    struct table *table = state;
    FILE *out = table->report->out;
    const char *mark = put_values(table, row);
    int room = table->name_width - (int)strlen(mark);
    room = room > 0 ? room : 1;
    text_put_name(&(struct name_column){table->report->view, out, table->width ? room : 0}, row);
    fprintf(out, "%s\n", mark);
    table->contents.rows++;
    return !ferror(out);
}

void report_text(struct report *report)
{
    struct table table = {report, .width = (int)report->options->width};

    id_list columns = table_columns(report);
    array_each (column, &columns)
        (is_run_column(report->view->study, *column) ? add_run_column : add_column)(&table,
                                                                                    *column);
    array_free(&columns);
    if (table.width)
        fit_columns(&table);
    array_each (column, &table.columns)
        array_push(&table.contents.columns, column->id);

    put_heading(&table);
    const char *mark = put_values(&table, &report->view->root);
    fprintf(report->out, "Total%s\n", mark);
    row_choice_walk(&report->choice, put_row, &table);
    string_list notes = table_notes(report, &table.contents);
    fputs(notes.count ? "\n" : "", report->out);
    array_each (note, &notes)
        paragraph_print(report->out, *note, 0, 0, table.width);
    string_list_free(&notes);
    array_free(&table.contents.columns);
    array_each (column, &table.columns) {
        free(column->heading);
        free(column->subheading);
    }
    array_free(&table.columns);
}
