#include "report/markdown.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "present/series_words.h"
#include "present/shorten.h"
#include "present/summary_words.h"
#include "report/markup.h"
#include "report/row_choice.h"
#include "report/summary_runs.h"
#include "report/table_parts.h"
#include "study/compare/significance.h"
#include "study/shapes/part.h"
#include "study/study.h"
#include "view/view.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NAME_WIDTH = 80,
    MAX_INDENT_LEVELS = 30,
    COLUMNS_WITH_PERCENT = 2,
    SERIES_TABLE_WIDTH = 100
};

static void put_paragraph(FILE *out, const char *prefix, const char *text)
{
    if (!text)
        return;
    fputs(prefix, out);
    markup_put_sentence(out, text);
    putc('\n', out);
}

struct table {
    struct report *report;
    struct table_contents contents;
};

static void put_heading(FILE *out, const struct study *study, uint32_t column)
{
    fputs("| ", out);
    if (column != CALLS_COLUMN) {
        uint32_t metric = column_metric(column);
        struct metric_info info = study->infos.items[metric];
        const char *unit = number_heading_unit(&study->metrics.items[info.base]);
        char *name = column_heading(study, info.base);
        unit = texts_equal(unit, name) ? NULL : unit;
        char *qualifier =
            info.statistic == STATISTIC_IN_RUN
                ? series_heading(study->settings.series, metric - study->first_series_metric)
                : format_text("%s", metric == info.base ? "" : metric_info_suffix(info));
        char *heading = format_text("%s%s%s%s%s%s", name, unit ? " (" : "", unit ? unit : "",
                                    unit ? ")" : "", *qualifier ? " " : "", qualifier);
        markup_put_cell(out, heading);
        fputs(", ", out);
        free(heading);
        free(qualifier);
        free(name);
    }
    fprintf(out, "%s ", column_side_name(column));
}

static void put_values(struct table *table, const struct row *row)
{
    const struct view *view = table->report->view;
    const id_list *columns = &table->contents.columns;
    array_each (column, columns) {
        struct number value = number_of_cell(view, row, *column);
        struct number percent = percent_of_cell(view, row, *column);
        bool is_noise = change_is_noise(view->study, row->values, *column);
        bool has_suffix =
            is_noise || (*percent.text && column < columns->items + COLUMNS_WITH_PERCENT);
        /* The tilde is escaped, since Markdown strikes out the text between two tildes. */
        fprintf(table->report->out, "| %s%s ", *value.text == '~' ? "\\" : "", value.text);
        if (has_suffix)
            fprintf(table->report->out, "(%s) ", is_noise ? NOISE_WORD : percent.text);
        table->contents.has_noise |= is_noise;
        table_track_value_marks(&table->contents, value.text);
    }
}

static bool put_row(void *state, struct row *row)
{
    struct table *table = state;
    const struct view *view = table->report->view;
    FILE *out = table->report->out;
    put_values(table, row);
    fputs("| ", out);
    uint32_t depth = row_depth(view, row);
    for (uint32_t level = 0; level < depth && level < MAX_INDENT_LEVELS; level++)
        fputs("&emsp;", out);
    if (depth > MAX_INDENT_LEVELS)
        fprintf(out, "(%u) ", depth);
    struct row_facts facts = row_facts(view, row);
    char *name = shorten_name(facts.name, facts.file, MAX_NAME_WIDTH, "..");
    markup_put_cell(out, name);
    free(name);
    if (!depth && part_is_inside_procedure(row_part(row)) && *facts.procedure) {
        name = shorten_name(facts.procedure, facts.file, MAX_NAME_WIDTH, "..");
        fputs(" in ", out);
        markup_put_cell(out, name);
        free(name);
    }
    fprintf(out, "%s |\n", row_name_suffix(view, row));
    table->contents.rows++;
    return !ferror(out);
}

void report_markdown(struct report *report)
{
    FILE *out = report->out;
    struct table table = {report, {.columns = table_columns(report)}};
    char *title = table_title(report->view, true);
    put_paragraph(out, "### ", title);
    free(title);
    putc('\n', out);
    array_each (column, &table.contents.columns)
        put_heading(out, report->view->study, *column);
    fputs("| name |\n", out);
    for (size_t i = 0; i < table.contents.columns.count; i++)
        fputs("|--:", out);
    fputs("|:--|\n", out);
    put_values(&table, &report->view->root);
    fputs("| **Total** |\n", out);
    row_choice_walk(&report->choice, put_row, &table);
    string_list notes = table_notes(report, &table.contents);
    array_each (note, &notes)
        put_paragraph(out, "\n", *note);
    string_list_free(&notes);
    array_free(&table.contents.columns);
}

static void put_shares(FILE *out, const struct summary *summary)
{
    shown_part_list parts = summary_parts(summary);
    fputs(parts.count ? "\n| share of the run | spent on |\n|--:|:--|\n" : "", out);
    array_each (part, &parts) {
        fprintf(out, "| %s | ", number_percent(part->share).text);
        markup_put_cell(out, part->name);
        fputs(" |\n", out);
    }
    array_free(&parts);
    put_paragraph(out, "\n", summary_efficiency_line(summary));
}

static void put_finding(FILE *out, const struct summary *summary, const struct finding *finding)
{
    struct finding_words words = finding_words(summary, finding);
    struct number share = number_whole_percent(finding->share);
    fprintf(out, "\n#### %s%s", share.text, *share.text ? ": " : "");
    markup_put_sentence(out, words.headline);
    put_paragraph(out, ", ", words.saving);
    fputs(words.saving ? "" : "\n", out);
    put_paragraph(out, "\n", words.text);
    put_paragraph(out, "\n", words.advice);
}

void summary_put_markdown(const struct summary_report *report)
{
    const struct summary *summary = report->summary;
    FILE *out = report->out;
    char *title = summary_title(report);
    put_paragraph(out, "### ", title);
    free(title);
    put_shares(out, summary);
    string_list table_lines = summary_series_table(summary, SERIES_TABLE_WIDTH);
    fputs(table_lines.count ? "\n" : "", out);
    array_each (line, &table_lines)
        markup_put_code_block(out, *line);
    string_list_free(&table_lines);
    array_each (finding, &summary->findings)
        put_finding(out, summary, finding);
    put_paragraph(out, "\n",
                  summary->findings.count ? summary_forecast(summary)
                                          : summary_no_findings_text(summary));
    text_list notes = summary_notes(summary);
    array_each (note, &notes)
        put_paragraph(out, "\nNote: ", *note);
    array_free(&notes);
}
