#include "ui/cli/session.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/load.h"
#include "model/profile.h"
#include "report/folded.h"
#include "study/study.h"
#include "view/request.h"
#include "view/view.h"

static bool asks_for_file(const char *pattern)
{
    return pattern && starts_with(pattern, "file:");
}

/* Reading DWARF takes longer than all the rest of a gmon report, and a plain one shows none of it.
 */
static bool shows_no_places(const struct options *options)
{
    const struct request *request = &options->request;
    const struct report_options *report = &options->report;
    bool flat_opens = request->layout.grouping == BY_LINE || request->layout.grouping == BY_FILE ||
                      request->zoom.count || (report->depth && report->depth != NO_ID);
    bool by_file = asks_for_file(request->filter) || asks_for_file(request->focus);
    array_each (pattern, &request->zoom)
        by_file |= asks_for_file(*pattern);
    return options->wants_report &&
           (report->format == REPORT_TEXT || report->format == REPORT_FOLDED) &&
           !(request->layout.kind == VIEW_FLAT && flat_opens) && !by_file &&
           !options->baseline_paths.count && !request->study.hide.count &&
           request->study.thread == NO_ID;
}

enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error)
{
    *session = (struct session){.options = options};
    const text_list *baseline = &options->baseline_paths;
    struct load_options load = options->load;
    load.skips_lines = shows_no_places(options);
    session->profile = load_profile(options->paths.items, options->paths.count, &load, error);
    if (session->profile && baseline->count)
        session->baseline = load_profile(baseline->items, baseline->count, &load, error);
    if (failed(error))
        return EXIT_UNREADABLE;

    session->study = request_study(&options->request, session->profile, session->baseline,
                                   options->load.progress, error);
    if (session->study)
        session->view = request_view(&options->request, session->study, error);
    if (session->view && options->report.format == REPORT_FOLDED && options->request.metric &&
        !report_can_fold(session->view, error))
        return EXIT_USAGE;
    return session->view ? EXIT_DONE : error->is_about_input ? EXIT_UNREADABLE : EXIT_USAGE;
}

void session_close(struct session *session)
{
    view_free(session->view);
    study_free(session->study);
    profile_free(session->baseline);
    profile_free(session->profile);
}
