#include "report/summary_report.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "present/finding_words.h"
#include "present/number.h"
#include "present/paragraph.h"
#include "present/shell_line.h"
#include "present/shorten.h"
#include "present/summary_words.h"
#include "present/wording.h"
#include "report/json_values.h"
#include "report/summary_runs.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 80,
    NAME_WIDTH = 16,
    PERCENT_WIDTH = 7,
    BAR_WIDTH = 20,
    TEXT_COLUMN = 6, /* where a finding's text starts, after its percentage */
    MIN_TWO_COLUMN_WIDTH = 78
};

char *summary_title(const struct summary_report *report)
{
    const struct study *study = report->study;
    const struct profile *profile = report->summary->profile;
    struct selection selected = study->settings.selection;
    /* The summary is about the workers anyway, so a selection of all workers is not named. */
    char *selection =
        selection_is_all(selected) || (selection_is_of_workers(selected) && !selected.ranks)
            ? NULL
            : wording_of_selection(study);
    char *title = format_text("%s (%s), summary%s%s: %s", profile->title, profile->format,
                              selection ? " of " : "", selection ? selection : "",
                              summary_run_size(report->summary));
    free(selection);
    return title;
}

/* Prints the name, percentage and bar of one share of the run. Returns the number of columns
 * written. */
static int put_part(FILE *out, const struct shown_part *part)
{
    char *name = shorten_clip(text_sanitize(part->name), NAME_WIDTH, "..");
    fprintf(out, "%s%*s%*s", name, NAME_WIDTH - text_width(name), "", PERCENT_WIDTH,
            number_percent(part->share).text);
    int used = NAME_WIDTH + PERCENT_WIDTH;
    free(name);
    int filled = (int)lround(BAR_WIDTH * fmax(0, fmin(1, part->share)));
    for (int i = 0; i < filled; i++)
        used += fprintf(out, i ? "#" : " #");
    return used;
}

/* Prints a bar for each part of the run. The efficiencies stand to the right of the bars, or below
 * them on a narrow page. */
static void put_shares(const struct summary_report *report, int width)
{
    enum { EFFICIENCY_COLUMN = 46 };
    const struct summary *summary = report->summary;
    shown_part_list parts = summary_parts(summary);
    share_list efficiencies = summary_efficiencies(summary);
    size_t first_efficiency_line = width < MIN_TWO_COLUMN_WIDTH ? parts.count : 0;
    for (size_t line = 0; line < parts.count || line < first_efficiency_line + efficiencies.count;
         line++) {
        fputs(line ? "" : "\n", report->out);
        int used = line < parts.count ? put_part(report->out, &parts.items[line]) : 0;
        if (line >= first_efficiency_line && line - first_efficiency_line < efficiencies.count) {
            struct named_share efficiency = efficiencies.items[line - first_efficiency_line];
            fprintf(report->out, "%*s%-25s%*s",
                    first_efficiency_line ? 0 : EFFICIENCY_COLUMN - used, "", efficiency.name,
                    PERCENT_WIDTH, number_percent(efficiency.share).text);
        }
        putc('\n', report->out);
    }
    array_free(&parts);
    array_free(&efficiencies);
}

static void put_runs(const struct summary_report *report, int width)
{
    string_list lines = summary_series_table(report->summary, width);
    array_each (line, &lines)
        fprintf(report->out, "%s%s\n", line == lines.items ? "\n" : "", *line);
    string_list_free(&lines);
}

static void put_paragraph(FILE *out, const char *text, int width)
{
    if (!text)
        return;
    fprintf(out, "%*s", TEXT_COLUMN, "");
    paragraph_print(out, text, TEXT_COLUMN, TEXT_COLUMN, width);
}

static void put_finding(const struct summary_report *report, size_t position, int width)
{
    const struct finding *finding = &report->summary->findings.items[position];
    struct finding_words words = finding_words(report->summary, finding);
    FILE *out = report->out;
    char *headline = words.saving ? format_text("%s (%s)", words.headline, words.saving)
                                  : format_text("%s", words.headline);
    fprintf(out, "\n%4s  ", number_whole_percent(finding->share).text);
    paragraph_print(out, headline, TEXT_COLUMN, TEXT_COLUMN, width);
    free(headline);
    put_paragraph(out, words.text, width);
    put_paragraph(out, words.advice, width);
    if (!report->width && report->commands[position].count) {
        char *line = shell_line(&report->commands[position]);
        /* The command is not wrapped, so that it can be pasted. */
        put_paragraph(out, line, 0);
        free(line);
    }
}

void summary_put_text(const struct summary_report *report)
{
    const struct summary *summary = report->summary;
    FILE *out = report->out;
    int width = report->width ? (int)report->width : DEFAULT_WIDTH;
    char *title = summary_title(report);
    paragraph_print(out, title, 0, 0, width);
    free(title);
    put_shares(report, width);
    put_runs(report, width);
    for (size_t at = 0; at < summary->findings.count; at++)
        put_finding(report, at, width);
    const char *closing =
        summary->findings.count ? summary_forecast(summary) : summary_no_findings_text(summary);
    if (closing) {
        putc('\n', out);
        paragraph_print(out, closing, 0, 0, width);
    }
    text_list notes = summary_notes(summary);
    array_each (note, &notes) {
        fputs(note == notes.items ? "\nNote: " : "Note: ", out);
        paragraph_print(out, *note, (int)strlen("Note: "), (int)strlen("Note: "), width);
    }
    array_free(&notes);
}

static void put_json_finding(FILE *out, const struct summary *summary,
                             const struct finding *finding, const string_list *command)
{
    struct finding_words words = finding_words(summary, finding);
    json_put_string(out, "\n  {\"kind\": ", finding_kinds[finding->kind].name);
    json_put_string(out, ", \"name\": ", words.name);
    json_put_string(out, ", \"file\": ", words.file);
    json_put_line_number(out, ", \"line\": ", words.line);
    json_put_string(out, ", \"worker\": ", words.worker);
    json_put_number(out, ", \"share\": ", finding->share);
    json_put_number(out, ", \"saving\": ", finding->saving);
    json_put_string(out, ", \"headline\": ", words.headline);
    json_put_string(out, ", \"text\": ", words.text);
    json_put_string(out, ", \"advice\": ", words.advice);
    fputs(", \"command\": ", out);
    array_each (argument, command)
        json_put_string(out, argument == command->items ? "[" : ", ", *argument);
    fputs(command->count ? "]}" : "null}", out);
}

static void put_json_shares(FILE *out, const char *key, const share_list *shares)
{
    fprintf(out, ",\n \"%s\": [", key);
    array_each (each, shares) {
        fputs(each == shares->items ? "" : ",", out);
        json_put_string(out, "\n  {\"name\": ", each->name);
        json_put_number(out, ", \"cost\": ", each->cost);
        json_put_number(out, ", \"share\": ", each->share);
        putc('}', out);
    }
    putc(']', out);
}

static void put_json_figures(FILE *out, const struct summary *summary)
{
    const struct resources *resources = &summary->profile->resources;
    json_put_number(out, ",\n \"elapsed\": ", summary->run_length.elapsed);
    json_put_number(out, ", \"cpu_use\": ", summary->efficiency.cpu_use);
    if (resources->are_known) {
        json_put_number(out, ", \"peak_memory\": ", resources->peak_memory);
        json_put_number(out, ", \"bytes_read\": ", resources->bytes_read);
        json_put_number(out, ", \"bytes_written\": ", resources->bytes_written);
    }
    fputs(",\n \"efficiency\": ", out);
    if (summary->has_worker_values) {
        json_put_number(out, "{\"load_balance\": ", summary->efficiency.load_balance);
        json_put_number(out, ", \"communication_efficiency\": ", summary->efficiency.communication);
        json_put_number(out, ", \"parallel_efficiency\": ", summary->efficiency.parallel);
    }
    fputs(summary->has_worker_values ? "},\n \"forecast\": " : "null,\n \"forecast\": ", out);
    for (size_t at = 0; summary->forecast->workers && at < FORECASTS; at++) {
        fprintf(out, "%s{\"workers\": %u", at ? ", " : "[", summary->forecast[at].workers);
        json_put_number(out, ", \"length\": ", summary->forecast[at].length);
        putc('}', out);
    }
    fputs(summary->forecast->workers ? "]" : "null", out);
}

void summary_put_json(const struct summary_report *report)
{
    const struct summary *summary = report->summary;
    FILE *out = report->out;
    fprintf(out, "{\"version\": %d, \"format\": \"%s\", \"view\": \"summary\"", JSON_VERSION,
            summary->profile->format);
    json_put_string(out, ", \"metric\": ", summary->metric.name);
    fprintf(out, ", \"threads\": %u, \"workers\": %u", summary->profile->threads.count,
            summary->workers);
    json_put_string(out, ",\n \"title\": ", summary->profile->title);
    json_put_string(out, ", \"unit\": ", summary->metric.unit);
    json_put_number(out, ", \"length\": ", summary->length);
    json_put_number(out, ", \"helpers\": ", summary->helpers);
    put_json_shares(out, "activities", &summary->activities);
    put_json_shares(out, "account", &summary->account);
    put_json_figures(out, summary);
    fputs(",\n \"findings\": [", out);
    for (size_t at = 0; at < summary->findings.count; at++) {
        fputs(at ? "," : "", out);
        put_json_finding(out, summary, &summary->findings.items[at], &report->commands[at]);
    }
    putc(']', out);
    summary_runs_put_json(summary, out);
    text_list notes = summary_notes(summary);
    json_put_texts(out, "notes", notes.items, notes.count);
    array_free(&notes);
    json_put_texts(out, "warnings", report->study->warnings.items, report->study->warnings.count);
    fputs("}\n", out);
}
