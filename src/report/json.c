#include "report/json.h"

#include "base/array.h"
#include "base/text.h"
#include "model/values.h"
#include "present/number.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "view/request.h"
#include "view/view.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { JSON_VERSION = 1 };

struct json {
    struct report *report;
    bool has_rows;
};

/* Unknown text is null. */
static void put_string(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    if (!text || !*text) {
        fputs("null", out);
        return;
    }
    char *valid = text_valid(text);
    putc('"', out);
    for (const char *at = valid; *at;) {
        unsigned code;
        size_t control = text_control_at(at, &code);
        if (control)
            fprintf(out, "\\u%04x", code);
        else if (*at == '"' || *at == '\\')
            fprintf(out, "\\%c", *at);
        else
            putc_unlocked(*at, out);
        at += control ? control : 1;
    }
    putc('"', out);
    free(valid);
}

static void put_number(FILE *out, const char *before, double value)
{
    struct number number = number_exact(value);
    fputs(before, out);
    fputs(*number.text ? number.text : "null", out);
}

static void put_line(FILE *out, const char *before, uint32_t line)
{
    put_number(out, before, line ? (double)line : NAN);
}

static void put_side(const struct report *report, const struct row *row, enum side side)
{
    const id_list *listed = &report->view->study->listed;
    fputs(side == INCLUSIVE ? ", \"inclusive\": [" : ", \"exclusive\": [", report->out);
    for (size_t i = 0; i < listed->count; i++)
        put_number(report->out, i ? ", " : "", row->values[column_of(listed->items[i], side)]);
    putc(']', report->out);
}

static bool put_row(void *state, struct row *row)
{
    struct json *json = state;
    const struct view *view = json->report->view;
    FILE *out = json->report->out;
    struct row_facts facts = row_facts(view, row);
    fprintf(out, "%s\n  {\"depth\": %u, \"kind\": \"%s\"", json->has_rows ? "," : "",
            row_depth(view, row), report_kind_name(facts.kind));
    json->has_rows = true;
    if (*facts.name)
        put_string(out, ", \"name\": ", facts.name);
    else
        fputs(", \"name\": \"\"", out);
    put_string(out, ", \"module\": ", facts.module);
    put_string(out, ", \"file\": ", facts.file);
    put_line(out, ", \"line\": ", facts.line);
    if (facts.site_line) {
        put_string(out, ", \"call_file\": ", facts.site_file);
        put_line(out, ", \"call_line\": ", facts.site_line);
    }
    if (facts.address)
        fprintf(out, ", \"address\": \"0x%" PRIx64 "\"", facts.address);
    put_number(out, ", \"calls\": ", row->values[CALLS_COLUMN]);
    put_side(json->report, row, INCLUSIVE);
    put_side(json->report, row, EXCLUSIVE);
    fprintf(out, ", \"estimated\": %s}", report_row_is_estimated(view, row) ? "true" : "false");
    return !ferror(out);
}

static void put_texts(FILE *out, const char *key, const char *const *texts, size_t count)
{
    fprintf(out, ",\n \"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        put_string(out, i ? ", " : "", texts[i]);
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
    put_string(out, ", \"title\": ", profile->title);
    fputs(",\n \"metrics\": [", out);
    array_each (at, &study->listed) {
        const struct metric *metric = &study->metrics.items[*at];
        put_string(
            out, at == study->listed.items ? "\n  {\"name\": " : ",\n  {\"name\": ", metric->name);
        put_string(out, ", \"unit\": ", metric->unit);
        put_number(out, ", \"total\": ", study->totals[column_of(*at, INCLUSIVE)]);
        putc('}', out);
    }
    fputs("],\n \"rows\": [", out);
    row_choice_walk(&report->choice, put_row, &(struct json){.report = report});
    putc(']', out);
    put_string(out, ",\n \"cut_to\": ", report->choice.cut ? report->choice.default_rule : NULL);
    put_texts(out, "warnings", study->warnings.items, study->warnings.count);
    put_texts(out, "caveats", profile->caveats.items, profile->caveats.count);
    fputs("}\n", out);
}
