#include "report/csv.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/values.h"
#include "present/columns.h"
#include "present/number.h"
#include "report/report.h"
#include "report/row_choice.h"
#include "study/compare/significance.h"
#include "view/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet treats a cell that starts with =, +, - or @ as a formula, even inside quotes. */
static bool looks_like_formula(const char *text)
{
    text += strspn(text, " ");
    return *text && strchr("=+-@", *text);
}

/* Writes a comma and a cell. A semicolon needs quotes too, since some locales split cells at it. */
static void put_text(FILE *out, const char *text)
{
    char *safe = text_sanitize(text);
    bool quoted = safe[strcspn(safe, "\",;")] != '\0';
    fputs(quoted ? ",\"" : ",", out);
    if (looks_like_formula(safe))
        putc('\'', out);
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            putc('"', out);
        putc(*at, out);
    }
    if (quoted)
        putc('"', out);
    free(safe);
}

static void put_values(const struct report *report, const struct row *row)
{
    const struct study *study = report->view->study;
    array_each (metric, &study->listed)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            fprintf(report->out, ",%s",
                    number_exact(row->values[column_index(*metric, side)]).text);
}

static void put_headings(const struct report *report)
{
    const struct study *study = report->view->study;
    array_each (metric, &study->listed) {
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            char *heading = format_text("%s %s", study->metrics.items[*metric].name,
                                        column_side_name(column_index(*metric, side)));
            put_text(report->out, heading);
            free(heading);
        }
    }
}

static bool has_addresses(const struct report *report)
{
    return report->view->layout.kind == VIEW_FLAT &&
           report->view->layout.grouping == BY_INSTRUCTION;
}

static bool put_row(void *state, struct row *row)
{
    const struct report *report = state;
    FILE *out = report->out;
    struct row_facts facts = row_facts(report->view, row);
    fprintf(out, "%u,%s", row_depth(report->view, row), report_kind_name(facts.kind));
    put_text(out, facts.name);
    put_text(out, facts.module);
    put_text(out, facts.file);
    /* %.0u prints nothing for line 0. */
    fprintf(out, ",%.0u,%s", facts.line, number_exact(row->values[CALLS_COLUMN]).text);
    put_values(report, row);
    fputs(report_row_is_estimated(report->view, row) ? ",true" : ",false", out);
    if (has_addresses(report) && facts.kind == KIND_INSTRUCTION)
        fprintf(out, ",0x%" PRIx64, facts.address);
    else if (has_addresses(report))
        putc(',', out);
    uint32_t change = view_change_column(report->view);
    if (change != NO_ID)
        fputs(change_is_noise(report->view->study, row->values, change) ? ",true" : ",false", out);
    putc('\n', out);
    return !ferror(out);
}

void report_csv(struct report *report)
{
    fputs("depth,kind,name,module,file,line,calls", report->out);
    put_headings(report);
    fputs(",estimated", report->out);
    fputs(has_addresses(report) ? ",address" : "", report->out);
    fputs(view_change_column(report->view) != NO_ID ? ",within_noise\n" : "\n", report->out);
    row_choice_walk(&report->choice, put_row, report);
}
