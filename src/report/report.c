#include "report/report.h"

#include "base/error.h"
#include "model/values.h"
#include "report/csv.h"
#include "report/flame_picture.h"
#include "report/folded.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/pprof.h"
#include "report/text.h"
#include "study/study.h"
#include "view/view.h"

const char *const report_format_names[REPORT_FORMAT_COUNT] = {"text",  "csv",      "json", "folded",
                                                              "pprof", "markdown", "svg",  "html"};

bool report_write(struct view *view, const struct report_options *options, FILE *out,
                  struct error *error)
{
    static void (*const writers[REPORT_HTML])(struct report *) = {
        report_text,  report_csv,      report_json, report_folded,
        report_pprof, report_markdown, report_flame};
    struct report report = {view, row_choice_for(view, options), options, out};
    writers[options->format](&report);
    return !failed(&view->study->error) || fail(error, "%s", view->study->error.text);
}

const char *report_kind_name(enum kind kind)
{
    static const char *const names[] = {
        [KIND_TOTAL] = "total",       [KIND_PROCEDURE] = "procedure",
        [KIND_ENTRY] = "entry",       [KIND_INLINED] = "inlined",
        [KIND_REGION] = "inlined",    [KIND_LOOP] = "loop",
        [KIND_LINE] = "line",         [KIND_FLAT_ONLY_LINE] = "line",
        [KIND_CALL] = "call",         [KIND_CYCLE] = "cycle",
        [KIND_FILE] = "file",         [KIND_MODULE] = "module",
        [KIND_ACTIVITY] = "activity", [KIND_INSTRUCTION] = "instruction",
    };
    return names[kind];
}

/* Only the measured metrics are checked, since a formula is an estimate only if one of its operands
 * is. */
bool report_row_is_estimated(const struct view *view, const struct row *row)
{
    for (uint32_t column = 0;
         (row->marks & ESTIMATED) && column < column_count(view->study->measured_count); column++)
        if (row_is_estimated(view, row, column))
            return true;
    return false;
}
