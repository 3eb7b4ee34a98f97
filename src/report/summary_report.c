#include "report/summary_report.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "present/number.h"
#include "present/paragraph.h"
#include "present/shell_line.h"
#include "present/shorten.h"
#include "present/wording.h"
#include "report/json_values.h"
#include "report/summary_runs.h"
#include "report/summary_words.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LOG_WIDTH = 80, NAME_WIDTH = 14, BAR_WIDTH = 20, TEXT_COLUMN = 17, WIDE_ENOUGH = 78 };

static void put_title(const struct summary_report *report, int width)
{
    const struct study *study = report->study;
    const struct profile *profile = report->summary->profile;
    char *selection =
        selection_is_all(study->settings.selection) ? NULL : wording_of_selection(study);
    char *title =
        format_text("%s (%s), summary%s%s: %s", profile->title, profile->format,
                    selection ? " of " : "", selection ? selection : "", report->summary->extent);
    paragraph_put(report->out, title, 0, 0, width);
    free(title);
    free(selection);
}

/* Returns the columns used. */
static int put_activity(FILE *out, const struct activity_share *activity)
{
    char *name = shorten_clip(text_inert(activity->name), NAME_WIDTH, "..");
    fprintf(out, "%s%*s%7s", name, NAME_WIDTH - text_width(name), "",
            number_percent(activity->share).text);
    int used = NAME_WIDTH + 7;
    free(name);
    int filled = (int)lround(BAR_WIDTH * fmax(0, fmin(1, activity->share)));
    for (int i = 0; i < filled; i++)
        used += fprintf(out, i ? "#" : " #");
    return used;
}

static void put_shares(const struct summary_report *report, int width)
{
    enum { EFFICIENCY_COLUMN = 46 };
    const struct summary *summary = report->summary;
    size_t activities = summary_count_visible(summary);
    size_t efficiencies = isnan(summary->load_balance) ? 0 : EFFICIENCIES;
    size_t first = width < WIDE_ENOUGH ? activities : 0;
    for (size_t line = 0; line < activities || line < first + efficiencies; line++) {
        fputs(line ? "" : "\n", report->out);
        int used =
            line < activities ? put_activity(report->out, &summary->activities.items[line]) : 0;
        if (line - first < efficiencies) {
            struct efficiency efficiency = summary_efficiency(summary, line - first);
            fprintf(report->out, "%*s%-25s%7s", first ? 0 : EFFICIENCY_COLUMN - used, "",
                    efficiency.name, number_percent(efficiency.value).text);
        }
        putc('\n', report->out);
    }
}

static void put_runs(const struct summary_report *report, int width)
{
    path_list lines = summary_runs_lines(report->summary, width);
    array_each (line, &lines)
        fprintf(report->out, "%s%s\n", line == lines.items ? "\n" : "", *line);
    path_list_free(&lines);
}

void summary_put_text(const struct summary_report *report)
{
    const struct summary *summary = report->summary;
    FILE *out = report->out;
    int width = report->width ? (int)report->width : LOG_WIDTH;
    put_title(report, width);
    put_shares(report, width);
    put_runs(report, width);
    putc('\n', out);
    for (size_t at = 0; at < summary->findings.count; at++) {
        const struct finding *finding = &summary->findings.items[at];
        fprintf(out, "%4s  %-9s  ", number_whole_percent(finding->share).text,
                finding_words[finding->kind].title);
        paragraph_put(out, finding->text, TEXT_COLUMN, TEXT_COLUMN, width);
        if (!report->width && report->commands[at].count) {
            char *line = shell_line(&report->commands[at]);
            fprintf(out, "%*s", TEXT_COLUMN, "");
            paragraph_put(out, line, 0, 0, 0);
            free(line);
        }
    }
    if (!summary->findings.count)
        paragraph_put(out, summary_without_findings(summary), 0, 0, width);
    array_each (note, &summary->notes) {
        fputs(note == summary->notes.items ? "\nNote: " : "Note: ", out);
        paragraph_put(out, *note, (int)strlen("Note: "), (int)strlen("Note: "), width);
    }
}

static void put_json_finding(FILE *out, const struct finding *finding, const path_list *command)
{
    json_put_string(out, "\n  {\"kind\": ", finding_words[finding->kind].name);
    json_put_string(out, ", \"name\": ", finding->name);
    json_put_string(out, ", \"file\": ", finding->file);
    json_put_line(out, ", \"line\": ", finding->line);
    json_put_string(out, ", \"worker\": ", finding->worker);
    json_put_number(out, ", \"share\": ", finding->share);
    json_put_string(out, ", \"text\": ", finding->text);
    fputs(", \"command\": ", out);
    array_each (argument, command)
        json_put_string(out, argument == command->items ? "[" : ", ", *argument);
    fputs(command->count ? "]}" : "null}", out);
}

void summary_put_json(const struct summary_report *report)
{
    const struct summary *summary = report->summary;
    FILE *out = report->out;
    fprintf(out, "{\"version\": %d, \"format\": \"%s\", \"view\": \"summary\"", JSON_VERSION,
            summary->profile->format);
    json_put_string(out, ", \"metric\": ", summary->metric);
    fprintf(out, ", \"threads\": %u, \"workers\": %u", summary->profile->threads.count,
            summary->workers);
    json_put_string(out, ",\n \"title\": ", summary->profile->title);
    json_put_string(out, ", \"unit\": ", summary->unit);
    json_put_number(out, ", \"length\": ", summary->length);
    json_put_number(out, ", \"helpers\": ", summary->helpers);
    fputs(",\n \"activities\": [", out);
    array_each (activity, &summary->activities) {
        fputs(activity == summary->activities.items ? "" : ",", out);
        json_put_string(out, "\n  {\"name\": ", activity->name);
        json_put_number(out, ", \"cost\": ", activity->cost);
        json_put_number(out, ", \"share\": ", activity->share);
        putc('}', out);
    }
    fputs("],\n \"efficiency\": ", out);
    for (size_t at = 0; !isnan(summary->load_balance) && at < EFFICIENCIES; at++) {
        json_put_string(out, at ? ", " : "{", summary_efficiency(summary, at).key);
        json_put_number(out, ": ", summary_efficiency(summary, at).value);
    }
    fputs(isnan(summary->load_balance) ? "null,\n \"findings\": [" : "},\n \"findings\": [", out);
    for (size_t at = 0; at < summary->findings.count; at++) {
        fputs(at ? "," : "", out);
        put_json_finding(out, &summary->findings.items[at], &report->commands[at]);
    }
    putc(']', out);
    summary_runs_put_json(summary, out);
    json_put_texts(out, "notes", summary->notes.items, summary->notes.count);
    json_put_texts(out, "warnings", report->study->warnings.items, report->study->warnings.count);
    fputs("}\n", out);
}
