#include "ui/cli/session.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/load.h"
#include "model/profile.h"
#include "report/folded.h"
#include "study/compare/series.h"
#include "study/interval.h"
#include "study/reduction.h"
#include "study/study.h"
#include "study/threads/selection.h"
#include "ui/cli/runs.h"
#include "view/request.h"
#include "view/view.h"

#include <string.h>

/* Whether a person reads the output. If so, the most readable metric comes first. Reports for
 * scripts keep the order of the metrics in the profile, since scripts rely on it. */
static bool is_for_people(const struct options *options)
{
    enum report_format format = options->report.format;
    return !options->wants_report || (format == REPORT_TEXT && options->report.width) ||
           format == REPORT_MARKDOWN || format == REPORT_SVG || format == REPORT_HTML;
}

static bool is_file_pattern(const char *pattern)
{
    return pattern && starts_with(pattern, "file:");
}

/* Whether a graph may be loaded without its source lines, which saves most of the time and memory.
 * That is so for a script's text or folded report of one whole run, if it neither shows lines nor
 * matches files. */
static bool can_skip_lines(const struct options *options)
{
    const struct request *request = &options->request;
    const struct report_options *report = &options->report;
    bool flat_shows_lines = request->layout.grouping == BY_LINE ||
                            request->layout.grouping == BY_FILE || request->zoom.count ||
                            (report->depth && report->depth != NO_ID);
    bool has_file_pattern = is_file_pattern(request->filter) || is_file_pattern(request->focus);
    array_each (pattern, &request->zoom)
        has_file_pattern |= is_file_pattern(*pattern);
    return !is_for_people(options) && options->view < VIEW_KIND_COUNT &&
           (report->format == REPORT_TEXT || report->format == REPORT_FOLDED) &&
           !(request->layout.kind == VIEW_FLAT && flat_shows_lines) && !has_file_pattern &&
           !options->baseline_paths.count && !options->series &&
           reduction_rules_equal(&request->study.reduction, &(struct reduction_rules){0}) &&
           request->layout.grouping < BY_ACTIVITY && selection_is_all(request->study.selection);
}

/* Whether to select only the workers at first. A recording counts the wall time of every thread, so
 * sleeping helpers, such as mpirun and the threads of libraries, would outweigh the program. */
static bool starts_without_helpers(const struct session *session)
{
    const struct options *options = session->options;
    const struct study_settings *settings = &options->request.study;
    return session->profile->resources.are_known && is_for_people(options) &&
           (!options->wants_report || options->view < VIEW_KIND_COUNT) &&
           !settings->selection.threads && settings->per != PER_THREAD && !options->series &&
           !options->fail_above;
}

static enum exit_status open_series(struct session *session, struct error *error)
{
    const struct options *options = session->options;
    size_t count = session->profiles.count;
    if (count < 2)
        fail(error, "--series needs two runs or more, each a PATH, as in: --series runs/*");
    else if (options->sizes && series_count_sizes(options->sizes) != count)
        fail(error, "--sizes has %zu numbers for %zu runs", series_count_sizes(options->sizes),
             count);
    if (failed(error))
        return EXIT_USAGE;
    if (!series_arrange(&session->series, &session->profiles, series_parse_kind(options->series),
                        options->sizes, options->load.progress, error))
        return EXIT_FAILED;
    if (options->fail_above && session->series.kind != SERIES_HISTORY) {
        fail(error, "--fail-above is for a history, not for %s scaling; say --series=history",
             series_kind_names[session->series.kind]);
        return EXIT_USAGE;
    }
    session->request.study.series = &session->series;
    return EXIT_DONE;
}

enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error)
{
    *session = (struct session){.options = options};

    struct load_options load = options->load;
    load.skips_lines = can_skip_lines(options);
    load.skips_times = options->wants_report && options->report.format != REPORT_HTML &&
                       options->view < VIEW_KIND_COUNT && !options->request.study.time.range;
    if (!runs_load(&session->profiles, options, &load, error))
        return EXIT_FAILED;

    session->request = options->request;
    enum exit_status status = options->series ? open_series(session, error) : EXIT_DONE;
    if (status != EXIT_DONE)
        return status;
    session->profile = session->profiles.items[THIS_RUN];
    if (options->view == PAGE_TIMELINE &&
        !interval_check_times(session->profile, session->profile->path, error))
        return EXIT_USAGE;
    if (starts_without_helpers(session))
        session->request.study.selection.threads = SELECT_WORKERS;
    session->request.study.prefers_time = is_for_people(options);
    bool lists_all_metrics =
        options->report.format == REPORT_JSON || options->report.format == REPORT_CSV;
    session->request.study.time.trace = lists_all_metrics        ? TRACE_ALWAYS
                                        : is_for_people(options) ? TRACE_IF_SMALL
                                                                 : TRACE_IF_ALONE;
    session->study = request_open_study(&session->request, &session->profiles, NULL,
                                        options->load.progress, error);
    session->view =
        session->study ? request_open_view(&session->request, session->study, error) : NULL;
    if (!session->view)
        return error->is_about_input ? EXIT_FAILED : EXIT_USAGE;
    const char *why_none = view_why_no_instructions(session->view);
    if (why_none)
        array_push(&session->study->warnings, why_none);
    if (options->report.format == REPORT_FOLDED && options->request.metric &&
        !report_can_fold(session->view, error))
        return EXIT_USAGE;
    return EXIT_DONE;
}

void session_close(struct session *session)
{
    view_free(session->view);
    study_free(session->study);
    series_free(&session->series);
    array_each (profile, &session->profiles)
        profile_free(*profile);
    array_free(&session->profiles);
}

struct profile *session_load_again(const struct session *session, const struct progress *progress,
                                   struct error *error)
{
    struct load_options load = session->options->load;
    load.progress = progress;
    load.previous_load = session->profile;
    const text_list *paths = &session->options->paths;
    struct profile *profile = load_profile(paths->items, paths->count, &load, error);
    if (profile && strcmp(profile->format, session->profile->format) != 0) {
        fail(error, "%s is no longer a recording", session->profile->path);
        profile_free(profile);
        return NULL;
    }
    if (profile)
        profile->path = session->profile->path;
    return profile;
}
