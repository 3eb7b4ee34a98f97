#include "report/summary_runs.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "present/number.h"
#include "present/shorten.h"
#include "report/json_values.h"
#include "study/compare/series.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LINES = 10, MAX_SHOWN_SPEED_UP = 999999 };

static char *format_run_line(const struct summary *summary, struct run_figures run, int width)
{
    struct number speed_up = {"?"};
    if (isfinite(run.speed_up))
        snprintf(speed_up.text, sizeof speed_up.text, "%.2f",
                 fmin(run.speed_up, MAX_SHOWN_SPEED_UP));
    bool is_scaling_series = summary->series->kind != SERIES_HISTORY;
    char *label = text_sanitize(run.label);
    char *line = format_text(
        "%7u %10s %9s%*s  %s", run.workers,
        summary->runs_are_elapsed
            ? number_short(run.length * summary->run_length.seconds_per_unit, "seconds").text
            : number_short(run.length, summary->metric.unit).text,
        speed_up.text, is_scaling_series ? 12 : 0, number_percent(run.efficiency).text, label);
    free(label);
    return shorten_clip(line, width, "..");
}

string_list summary_series_table(const struct summary *summary, int width)
{
    string_list lines = {0};
    size_t count = summary->runs.count;
    if (!count)
        return lines;
    const struct series *series = summary->series;
    bool is_scaling_series = series->kind != SERIES_HISTORY;
    array_push(&lines, shorten_clip(format_text("workers     length  speed-up%s  %s%s%s",
                                                is_scaling_series ? "  efficiency" : "",
                                                series_kind_names[series->kind],
                                                is_scaling_series ? " scaling" : "",
                                                series->is_guessed ? " (guessed)" : ""),
                                    width, ".."));
    /* For a long history, only the first run and the latest ones are listed. */
    size_t skipped = !is_scaling_series && count > MAX_LINES ? count - MAX_LINES + 1 : 0;
    for (size_t at = 0; at < count; at += at ? 1 : skipped + 1) {
        array_push(&lines, format_run_line(summary, summary->runs.items[at], width));
        if (!at && skipped)
            array_push(&lines, format_text("    ... %zu runs", skipped));
    }
    return lines;
}

void summary_runs_put_json(const struct summary *summary, FILE *out)
{
    if (!summary->series)
        return;
    json_put_string(out, ",\n \"series\": ", series_kind_names[summary->series->kind]);
    fputs(", \"runs\": [", out);
    for (size_t at = 0; at < summary->series->runs.count; at++) {
        struct series_run run = summary->series->runs.items[at];
        struct run_figures figures = at < summary->runs.count
                                         ? summary->runs.items[at]
                                         : (struct run_figures){NULL, 0, NAN, NAN, NAN};
        json_put_string(out, at ? ",\n  {\"label\": " : "\n  {\"label\": ", run.label);
        fprintf(out, ", \"workers\": %u", run.workers);
        json_put_number(out, ", \"length\": ", figures.length);
        json_put_number(out, ", \"speed_up\": ", figures.speed_up);
        json_put_number(out, ", \"efficiency\": ", figures.efficiency);
        putc('}', out);
    }
    putc(']', out);
}
