#include "report/table_parts.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/profile.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "present/series_words.h"
#include "present/wording.h"
#include "report/row_choice.h"
#include "study/compare/significance.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/selection.h"
#include "view/request.h"
#include "view/view.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_COLUMN_COUNT = 4 };

id_list table_columns(const struct report *report)
{
    const struct view *view = report->view;
    const struct study *study = view->study;
    id_list columns = {0};
    if (report->options->screen_columns) {
        array_each (column, report->options->screen_columns)
            array_push(&columns, *column);
        return columns;
    }

    id_list metrics = columns_default_metrics(study, view->order.metric);
    columns = columns_arrange(study, &metrics, view_sort_side(view, INCLUSIVE));
    /* The calls, and each metric that the user asked for, always get a column. Other columns are
     * kept only up to DEFAULT_COLUMN_COUNT, and not at all in a series. */
    size_t kept = 0;
    bool *shown = allocate(study->metrics.count, sizeof *shown);
    for (size_t i = 0; i < columns.count; i++) {
        uint32_t column = columns.items[i];
        uint32_t metric = column_metric(column);
        bool is_always_kept =
            column == CALLS_COLUMN ||
            (!shown[metric] && study->infos.items[metric].source != FROM_PROFILE &&
             study->infos.items[metric].source != FROM_BUILT_IN);
        if (!is_always_kept && (kept >= DEFAULT_COLUMN_COUNT || study->settings.series))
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

char *table_title(const struct view *view, bool is_for_people)
{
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
    char *threads = is_selection    ? wording_of_selection(study)
                    : is_for_people ? wording_of_threads(profile)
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
    return text_stream_close(&title);
}

/* Counts the listed metrics that have no column. The metric that a series follows is shown by its
 * runs and its loss. If the columns are the screen's, the user chose them, so none is missing. */
static size_t count_metrics_left_out(const struct report *report, const id_list *columns)
{
    size_t left_out = 0;
    array_each (metric, &report->view->study->listed) {
        const struct study *study = report->view->study;
        bool shown = report->options->screen_columns != NULL ||
                     (study->loss != NO_ID && study_find_change(study, *metric) == study->loss);
        array_each (column, columns)
            shown |= *column != CALLS_COLUMN && column_metric(*column) == *metric;
        left_out += !shown;
    }
    return left_out;
}

string_list table_notes(const struct report *report, const struct table_contents *table)
{
    string_list notes = {0};
    size_t metrics_left_out = count_metrics_left_out(report, &table->columns);
    const struct view *view = report->view;
    const struct row_choice *choice = &report->choice;
    if (!table->rows)
        array_push(&notes, format_text("No rows."));
    if (choice->has_omitted_rows && choice->default_limit_text && report->options->limit == NO_ID)
        array_push(&notes,
                   format_text("Rows are left out: this shows %s. --limit and --depth change that.",
                               choice->default_limit_text));
    else if (choice->has_omitted_rows && choice->limit != NO_ID)
        array_push(&notes, format_text("Rows are left out: this shows at most %u in a list.",
                                       choice->limit));
    if (choice->has_omitted_small_rows)
        array_push(
            &notes,
            format_text(
                "Rows %s under %.1f%% of the %s are left out. --limit and --depth show them.",
                row_weight_is_change(view) ? "that changed by" : "with", 100 * SMALL_ROW_SHARE,
                view->top->level ? "top row" : "total"));
    if (metrics_left_out)
        array_push(&notes,
                   format_text(
                       "Metrics left out: %zu. Name one with --metric; csv and json have them all.",
                       metrics_left_out));
    if (table->has_dropped_run_columns)
        array_push(
            &notes,
            format_text("Some runs do not fit. Use a larger --width, csv or json to see all."));
    if (table->has_noise)
        array_push(&notes,
                   format_text(NOISE_WORD " marks a change that chance alone may have made."));
    if (table->has_noise && view_change_column(view) != NO_ID)
        array_push(&notes,
                   format_text("%s", change_describe_noise(
                                         view->study, column_metric(view_change_column(view)))));
    if (table->has_estimates)
        array_push(&notes, format_text("~ marks an estimate."));
    if (table->has_unknowns)
        array_push(&notes, format_text("? marks a cost that this profile cannot know."));
    const struct lanes *lanes = view->study->runs[THIS_RUN].lanes;
    if (lanes && lanes->helper_count) {
        char *helpers = wording_of_helpers(lanes->helper_count);
        array_push(&notes, format_text("Min, mean and max: %s. --per=thread counts all.", helpers));
        free(helpers);
    }
    if (view_why_no_calls(view))
        array_push(&notes, format_text("Note: %s", view_why_no_calls(view)));
    array_each (caveat, &view->study->runs[THIS_RUN].loaded->caveats)
        array_push(&notes, format_text("Note: %s", *caveat));
    return notes;
}
