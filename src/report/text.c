/* The numbers come before the name, so a long name cannot shift a column. */
#include "report/text.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/paragraph.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "report/text_name.h"
#include "study/compare/series.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/selection.h"
#include "view/request.h"
#include "view/view.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    VALUE_WIDTH = 10,
    RUN_WIDTH = 7, /* for people, on a narrow page */
    PERCENT_WIDTH = 8,
    USUAL_COLUMNS = 4,

    ROOM_FOR_NAMES = 30,
    ENOUGH_FOR_NAMES = 60,
    WIDE = 100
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
    int width, name_width; /* 0 where names are printed whole */
    size_t rows;
    bool lacks_runs, has_noise;
    bool has_estimates, has_unknowns, has_notes;
};

static id_list choose_columns(const struct report *report)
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
    /* Metrics that the user asked for all get a column. Others get one while there are fewer than
     * USUAL_COLUMNS. */
    size_t kept = 0;
    bool *shown = allocate(study->metrics.count, sizeof *shown);
    for (size_t i = 0; i < columns.count; i++) {
        uint32_t column = columns.items[i];
        uint32_t metric = column_metric(column);
        bool asked = column == CALLS_COLUMN ||
                     (!shown[metric] && study->infos.items[metric].source != FROM_PROFILE &&
                      study->infos.items[metric].source != FROM_BUILT_IN);
        if (!asked && (kept >= USUAL_COLUMNS || study->settings.series))
            continue;
        columns.items[kept++] = column;
        if (column != CALLS_COLUMN)
            shown[metric] = true;
    }
    columns.count = kept;

    free(shown);
    array_free(&metrics);
    return columns;
}

static bool is_of_one_run(const struct study *study, uint32_t column)
{
    return column != CALLS_COLUMN &&
           study->infos.items[column_metric(column)].statistic == STATISTIC_IN_RUN;
}

/* Adds the column of one run of a series. With a width its heading is just "#2", since the loss
 * column names the metric. */
static void add_run_column(struct table *table, uint32_t id)
{
    const struct study *study = table->report->view->study;
    size_t position = column_metric(id) - study->in_first_run;
    char *heading = series_heading(study->settings.series, position);
    struct column column = {
        id, .width = table->width && table->width < WIDE ? RUN_WIDTH : VALUE_WIDTH,
        .heading = table->width ? format_text("#%zu", position + 1)
                                : text_inert(study->metrics.items[column_metric(id)].name),
        .subheading = text_inert(heading)};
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
    const char *unit = metric ? number_unit_to_name(metric) : NULL;
    bool is_narrow = table->width && table->width < WIDE;
    char *name = !metric        ? format_text("%s", "")
                 : table->width ? metric_name_without_unit(metric)
                                : format_text("%s", metric->name);
    char *heading = unit ? format_text("%s (%s)", name, unit) : format_text("%s", name);
    free(name);
    struct column column = {
        id, table->columns.count < (is_narrow ? 1 : 2) && !isnan(study_percent_base(study, id)),
        VALUE_WIDTH, .heading = text_inert(heading),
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

static int spark_room(const struct table *table)
{
    const struct series *series = table->report->view->study->settings.series;
    return series ? (int)sparkline_width(series) + 2 : 0;
}

/* Returns the column to drop next. That is the last one, except that a series keeps its first and
 * last run the longest. */
static size_t column_to_drop(struct table *table)
{
    const struct study *study = table->report->view->study;
    const struct column *columns = table->columns.items;
    size_t last = table->columns.count - 1;
    size_t first = last;
    while (first && is_of_one_run(study, columns[first].id) &&
           is_of_one_run(study, columns[first - 1].id))
        first--;
    table->lacks_runs |= is_of_one_run(study, columns[last].id);
    return first == last ? last : last - first > 1 ? first + 1 : first;
}

/* Drops columns from the right until the names have room. */
static void fit_columns(struct table *table)
{
    int wanted = table->width * 2 / 5 > ROOM_FOR_NAMES ? table->width * 2 / 5 : ROOM_FOR_NAMES;
    wanted = spark_room(table) ? wanted * 3 / 4 : wanted;
    table->name_width = table->width - spark_room(table);
    array_each (column, &table->columns)
        table->name_width -= column->width + 2;
    while (table->columns.count > 1 && table->name_width < wanted &&
           table->name_width < ENOUGH_FOR_NAMES) {
        size_t at = column_to_drop(table);
        struct column *column = &table->columns.items[at];
        table->name_width += column->width + 2;
        free(column->heading);
        free(column->subheading);
        memmove(column, column + 1, (--table->columns.count - at) * sizeof *column);
    }
    table->name_width = table->name_width > 0 ? table->name_width : 1;
}

static size_t count_metrics_left_out(const struct table *table)
{
    size_t left_out = 0;
    array_each (metric, &table->report->view->study->listed) {
        const struct study *study = table->report->view->study;
        bool shown = table->report->options->screen_columns != NULL ||
                     (study->loss != NO_ID && study_change_of(study, *metric) == study->loss);
        array_each (column, &table->columns)
            shown |= column->id != CALLS_COLUMN && column_metric(column->id) == *metric;
        left_out += !shown;
    }
    return left_out;
}

static void put_title(const struct table *table)
{
    const struct view *view = table->report->view;
    const struct study *study = view->study;
    const struct profile *profile = study_profile(study);
    struct text_stream title;
    FILE *out = text_stream_open(&title);
    fprintf(out, "%s (%s), %s", profile->title, profile->format,
            view_kind_names[view->layout.kind]);
    if (view->layout.kind == VIEW_FLAT)
        fprintf(out, " by %s", grouping_names[view->layout.grouping]);
    bool is_selection =
        !selection_is_all(study->settings.selection) && study->runs[THIS_RUN].selected.count > 0;
    char *threads = is_selection   ? wording_of_selection(study)
                    : table->width ? wording_of_threads(profile)
                                   : format_text("%u threads", profile->threads.count);
    if (is_selection || (profile->threads.count > 1 && !study->settings.series))
        fprintf(out, is_selection ? ", only %s" : ", sum of %s", threads);
    free(threads);
    if (study->settings.time.range) {
        char *range = wording_of_range(study->interval->range);
        fprintf(out, ", from %s", range);
        free(range);
    }
    if (study->settings.series) {
        char *series = series_title(study->settings.series);
        fprintf(out, ", %s%s", series,
                study->infos.items[study->loss].adds_up ? ", mean per worker" : "");
        free(series);
    } else if (study_compares(study))
        fprintf(out, ", %s against the baseline %s", study->runs[THIS_RUN].loaded->path,
                study->runs[BASELINE].loaded->path);
    paragraph_put(table->report->out, text_stream_close(&title), 0, 0, table->width);
    putc('\n', table->report->out);
    free(title.text);
}

static void put_heading(const struct table *table)
{
    FILE *out = table->report->out;
    put_title(table);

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
    fprintf(out, "%*sname\n", spark_room(table), "");
}

static void put_sparkline(const struct view *view, const struct row *row, FILE *out)
{
    int levels[WIDEST_SPARKLINE];
    sparkline_levels(view->study, row, view_sort_side(view, INCLUSIVE), levels);
    for (size_t at = 0; at < sparkline_width(view->study->settings.series); at++)
        putc(" _..--==#"[levels[at]], out);
    fputs("  ", out);
}

/* Writes a row's numbers. A change within its noise is marked in place of its percentage, but for
 * scripts after the name. Returns the mark to put after the name. */
static const char *put_values(struct table *table, const struct row *row)
{
    const struct view *view = table->report->view;
    FILE *out = table->report->out;
    const char *mark = "";
    array_each (column, &table->columns) {
        int width = column->width - (column->has_percent ? PERCENT_WIDTH : 0);
        struct number value = is_of_one_run(view->study, column->id)
                                  ? number_of_cell_within(view, row, column->id, width)
                                  : number_of_cell(view, row, column->id);
        bool is_noise = change_is_noise(view->study, row->values, column->id);
        bool says_noise = is_noise && table->width && column->has_percent;
        fprintf(out, "%*s", width, value.text);
        if (column->has_percent)
            fprintf(out, "%*s", PERCENT_WIDTH,
                    says_noise ? NOISE_WORD : percent_of_cell(view, row, column->id).text);
        fputs("  ", out);
        mark = is_noise && !says_noise && column->id == view_change_column(view) ? " [" NOISE_WORD
                                                                                   "]"
                                                                                 : mark;
        table->has_noise |= says_noise || *mark;
        table->has_estimates |= value.text[0] == '~';
        table->has_unknowns |= value.text[0] == '?';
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
    text_put_name(&(struct name_column){table->report->view, out,
                                        !table->width ? 0
                                        : room > 0    ? room
                                                      : 1},
                  row);
    fprintf(out, "%s\n", mark);
    table->rows++;
    return !ferror(out);
}

/* Writes a note below the table, with a blank line before the first note. */
PRINTF_LIKE(2, 3) static void put_note(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    fputs(table->has_notes ? "" : "\n", table->report->out);
    paragraph_put(table->report->out, text, 0, 0, table->width);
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
    if (choice->cut_small)
        put_note(table,
                 "Rows %s under %.1f%% of the %s are left out. --limit and --depth show them.",
                 row_weight_is_change(view) ? "that changed by" : "with", 100 * SMALL_ROW,
                 view->top->level ? "first" : "total");
    if (metrics_left_out)
        put_note(table,
                 "Metrics left out: %zu. Name one with --metric; csv and json have them all.",
                 metrics_left_out);
    if (table->lacks_runs)
        put_note(table, "Some runs have no room; a larger --width, csv and json have them all.");
    if (table->has_noise)
        put_note(table, NOISE_WORD " marks a change that chance alone may have made.");
    if (table->has_noise && view_change_column(view) != NO_ID)
        put_note(table, "%s",
                 change_describe_noise(view->study, column_metric(view_change_column(view))));
    if (table->has_estimates)
        put_note(table, "~ marks an estimate.");
    if (table->has_unknowns)
        put_note(table, "? marks a cost that this profile cannot know.");
    const struct lanes *lanes = view->study->runs[THIS_RUN].lanes;
    if (lanes && lanes->helpers) {
        char *helpers = wording_of_helpers(lanes->helpers);
        put_note(table, "Min, mean and max: %s. --per=thread counts all.", helpers);
        free(helpers);
    }
    if (view_why_no_calls(view))
        put_note(table, "Note: %s", view_why_no_calls(view));
    array_each (caveat, &view->study->runs[THIS_RUN].loaded->caveats)
        put_note(table, "Note: %s", *caveat);
}

void report_text(struct report *report)
{
    struct table table = {report, .width = (int)report->options->width};

    id_list columns = choose_columns(report);
    array_each (column, &columns)
        (is_of_one_run(report->view->study, *column) ? add_run_column : add_column)(&table,
                                                                                    *column);
    array_free(&columns);
    if (table.width)
        fit_columns(&table);
    size_t metrics_left_out = count_metrics_left_out(&table);

    put_heading(&table);
    const char *mark = put_values(&table, &report->view->root);
    fprintf(report->out, "Total%s\n", mark);
    row_choice_walk(&report->choice, put_row, &table);
    put_notes(&table, metrics_left_out);
    array_each (column, &table.columns) {
        free(column->heading);
        free(column->subheading);
    }
    array_free(&table.columns);
}
