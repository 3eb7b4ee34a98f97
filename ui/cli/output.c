#include "ui/cli/output.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "findings/evidence.h"
#include "report/html.h"
#include "report/markdown.h"
#include "report/report.h"
#include "report/summary_report.h"
#include "report/timeline_report.h"
#include "study/study.h"
#include "ui/cli/options.h"

#include <stdlib.h>
#include <string.h>

enum { EVIDENCE_ROWS = 10 };

static bool reads_standard_input(const text_list *paths)
{
    array_each (path, paths)
        if (strcmp(*path, "-") == 0)
            return true;
    return false;
}

/* Returns the arguments that print a finding's evidence. The list is empty if there is no evidence,
 * or if a profile came from standard input and cannot be read again. */
static string_list evidence_arguments(const struct session *session, struct evidence evidence,
                                      const struct request *request)
{
    struct options options = *session->options;
    if (evidence.kind == EVIDENCE_NONE || reads_standard_input(&options.paths) ||
        reads_standard_input(&options.baseline_paths))
        return (string_list){0};
    options.request = evidence_request(evidence, request, session->study);
    options.view = evidence.kind == EVIDENCE_TIMELINE ? PAGE_TIMELINE : options.request.layout.kind;
    options.report = (struct report_options){REPORT_TEXT, .depth = NO_ID, .limit = NO_ID};
    if (evidence.threads)
        options.request.study.selection = (struct selection){.threads = evidence.threads};
    if (evidence.kind == EVIDENCE_LINES || evidence.kind == EVIDENCE_OWNERS)
        options.report.depth = evidence.kind == EVIDENCE_LINES ? 1 : 2;
    if (options.report.depth != NO_ID)
        options.report.limit = EVIDENCE_ROWS;
    /* Keep the command short: a sole metric needs no name, and "" is a bare --imbalance. */
    if (session->study->listed.count < 2 && !options.request.study.imbalance)
        options.request.metric = NULL;
    if (options.request.study.imbalance)
        options.request.study.imbalance = "";
    string_list arguments = options_as_arguments(&options);
    study_settings_free(&options.request.study);
    return arguments;
}

bool output_summary(const struct session *session, const struct summary *summary,
                    const struct request *request, const struct report_options *options, FILE *out,
                    struct error *error)
{
    size_t count = summary->findings.count;
    string_list *commands = allocate(count, sizeof *commands);
    for (size_t at = 0; at < count; at++)
        commands[at] = evidence_arguments(session, summary->findings.items[at].evidence, request);
    struct summary_report report = {summary, session->study, commands, options->width, out};
    if (options->format == REPORT_HTML)
        html_put_page(&report, request, session->study, &session->options->sources, error);
    else if (options->format == REPORT_MARKDOWN)
        summary_put_markdown(&report);
    else
        (options->format == REPORT_JSON ? summary_put_json : summary_put_text)(&report);
    for (size_t at = 0; at < count; at++)
        string_list_free(&commands[at]);
    free(commands);
    return !failed(error);
}

bool output_needs_summary(uint32_t view, enum report_format format)
{
    return format == REPORT_HTML || (view == PAGE_SUMMARY && format != REPORT_SVG);
}

bool output_report(const struct session *session, FILE *out, struct error *error)
{
    const struct options *options = session->options;
    if (!output_needs_summary(options->view, options->report.format))
        return (options->view == PAGE_TIMELINE ? timeline_report_write : report_write)(
            session->view, &options->report, out, error);
    struct summary *summary =
        summary_new(&session->request, &session->profiles, session->study, NULL, error);
    if (summary)
        output_summary(session, summary, &session->request, &options->report, out, error);
    summary_free(summary);
    return !failed(error);
}
