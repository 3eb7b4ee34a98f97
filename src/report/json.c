#include "report/json.h"

#include "base/array.h"
#include "model/values.h"
#include "report/json_values.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "study/compare/series.h"
#include "study/compare/significance.h"
#include "view/request.h"
#include "view/view.h"

#include <inttypes.h>
#include <stdio.h>

struct json_writer {
    struct report *report;
    uint32_t change; /* the column with the change from the baseline, or NO_ID */
    bool has_rows;
};

static void put_side(const struct report *report, const struct row *row, enum side side)
{
    const id_list *listed = &report->view->study->listed;
    fputs(side == INCLUSIVE ? ", \"inclusive\": [" : ", \"exclusive\": [", report->out);
    for (size_t i = 0; i < listed->count; i++)
        json_put_number(report->out, i ? ", " : "",
                        row->values[column_index(listed->items[i], side)]);
    putc(']', report->out);
}

static bool put_row(void *state, struct row *row)
{
    struct json_writer *json = state;
    const struct view *view = json->report->view;
    FILE *out = json->report->out;
    struct row_facts facts = row_facts(view, row);
    fprintf(out, "%s\n  {\"depth\": %u, \"kind\": \"%s\"", json->has_rows ? "," : "",
            row_depth(view, row), report_kind_name(facts.kind));
    json->has_rows = true;
    /* A name is always a string, but json_put_string would write an empty one as null. */
    if (*facts.name)
        json_put_string(out, ", \"name\": ", facts.name);
    else
        fputs(", \"name\": \"\"", out);
    json_put_string(out, ", \"module\": ", facts.module);
    json_put_string(out, ", \"file\": ", facts.file);
    json_put_line_number(out, ", \"line\": ", facts.line);
    if (facts.site_line) {
        json_put_string(out, ", \"call_file\": ", facts.site_file);
        json_put_line_number(out, ", \"call_line\": ", facts.site_line);
    }
    if (facts.address)
        fprintf(out, ", \"address\": \"0x%" PRIx64 "\"", facts.address);
    json_put_number(out, ", \"calls\": ", row->values[CALLS_COLUMN]);
    put_side(json->report, row, INCLUSIVE);
    put_side(json->report, row, EXCLUSIVE);
    fprintf(out, ", \"estimated\": %s", report_row_is_estimated(view, row) ? "true" : "false");
    if (json->change != NO_ID)
        fprintf(out, ", \"within_noise\": %s",
                change_is_noise(view->study, row->values, json->change) ? "true" : "false");
    putc('}', out);
    return !ferror(out);
}

static void put_series(const struct series *series, FILE *out)
{
    json_put_string(out, ",\n \"series\": ", series_kind_names[series->kind]);
    fputs(", \"runs\": [", out);
    array_each (run, &series->runs) {
        json_put_string(out,
                        run == series->runs.items ? "{\"label\": " : ", {\"label\": ", run->label);
        fprintf(out, ", \"workers\": %u}", run->workers);
    }
    putc(']', out);
}

void report_json(struct report *report)
{
    const struct study *study = report->view->study;
    const struct profile *profile = study->runs[THIS_RUN].loaded;
    FILE *out = report->out;
    fprintf(out, "{\"version\": %d, \"format\": \"%s\", \"view\": \"%s\", \"threads\": %u",
            JSON_VERSION, profile->format, view_kind_names[report->view->layout.kind],
            profile->threads.count);
    json_put_string(out, ", \"title\": ", profile->title);
    if (study->settings.series)
        put_series(study->settings.series, out);
    fputs(",\n \"metrics\": [", out);
    array_each (at, &study->listed) {
        const struct metric *metric = &study->metrics.items[*at];
        json_put_string(
            out, at == study->listed.items ? "\n  {\"name\": " : ",\n  {\"name\": ", metric->name);
        json_put_string(out, ", \"unit\": ", metric->unit);
        json_put_number(out, ", \"total\": ", study->totals[column_index(*at, INCLUSIVE)]);
        putc('}', out);
    }
    fputs("],\n \"rows\": [", out);
    row_choice_walk(&report->choice, put_row,
                    &(struct json_writer){report, .change = view_change_column(report->view)});
    putc(']', out);
    json_put_string(out, ",\n \"cut_to\": ",
                    report->choice.has_omitted_rows ? report->choice.default_limit_text : NULL);
    json_put_texts(out, "warnings", study->warnings.items, study->warnings.count);
    json_put_texts(out, "caveats", profile->caveats.items, profile->caveats.count);
    fputs("}\n", out);
}
