#include "ui/cli/session.h"

#include "base/error.h"
#include "base/memory.h"
#include "load/load.h"
#include "model/profile.h"
#include "report/folded.h"
#include "study/study.h"
#include "view/request.h"
#include "view/view.h"

bool session_need_lines(struct session *session)
{
    bool pending = false;
    struct profile *profiles[] = {session->profile, session->baseline};
    for (size_t i = 0; i < COUNT_OF(profiles) && profiles[i]; i++) {
        pending |= profiles[i]->late_lines.read != NULL;
        profile_need_lines(profiles[i]);
    }
    return pending;
}

enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error)
{
    *session = (struct session){.options = options};
    const text_list *baseline = &options->baseline_paths;
    session->profile =
        load_profile(options->paths.items, options->paths.count, &options->load, error);
    if (session->profile && baseline->count)
        session->baseline = load_profile(baseline->items, baseline->count, &options->load, error);
    if (failed(error))
        return EXIT_UNREADABLE;

    /* These formats have a column for the place; a comparison tells statics apart by it. */
    enum report_format format = options->report.format;
    if (format == REPORT_CSV || format == REPORT_JSON || session->baseline)
        session_need_lines(session);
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
