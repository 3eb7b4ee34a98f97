#include "tests/fuzz/exercise.h"

#include "findings/summary.h"
#include "report/report.h"
#include "report/timeline_report.h"
#include "view/explore.h"
#include "view/request.h"
#include "view/time_grid.h"

enum { MOST_ROWS = 24 };

static const struct layout layouts[] = {
    {.kind = VIEW_TREE},
    {.kind = VIEW_CALLERS},
    {.kind = VIEW_CALLEES},
    {.kind = VIEW_FLAT, .grouping = BY_PROCEDURE},
    {.kind = VIEW_FLAT, .grouping = BY_LINE},
    {.kind = VIEW_FLAT, .grouping = BY_FILE},
    {.kind = VIEW_FLAT, .grouping = BY_MODULE},
    {.kind = VIEW_FLAT, .grouping = BY_ACTIVITY},
};

static void write_report(struct view *view, enum report_format format)
{
    FILE *out = fopen("/dev/null", "w");
    struct report_options options = {format, .depth = 3, .limit = 3};
    report_write(view, &options, out, &(struct error){0});
    fclose(out);
}

static void exercise_times(struct request request, struct study *study, size_t choice)
{
    request.layout =
        (struct layout){.kind = VIEW_FLAT, .grouping = choice % 4 ? BY_PROCEDURE : BY_ACTIVITY};
    struct view *view = request_open_view(&request, study, &(struct error){0});
    if (!view)
        return;
    FILE *out = fopen("/dev/null", "w");
    static const enum report_format formats[] = {REPORT_TEXT, REPORT_JSON, REPORT_MARKDOWN,
                                                 REPORT_SVG};
    struct report_options options = {formats[choice / 4 % COUNT_OF(formats)],
                                     .depth = choice % 3 ? NO_ID : 1, .limit = 3};
    timeline_report_write(view, &options, out, &(struct error){0});
    fclose(out);
    /* As the screen draws it: a large trace is trusted to be in order, and is only probed. */
    struct timeline *timeline = timeline_new(
        &study->runs[THIS_RUN], (struct timeline_naming){false, DEPTH_OWN_CODE}, false);
    struct time_grid grid = {{timeline_clip_range(timeline, ALL_TIME), 3},
                             .lane_count = timeline_count_lanes(timeline),
                             .bands = 1};
    time_grid_fill(&grid, timeline);
    time_grid_free(&grid);
    timeline_free(timeline);
    view_free(view);
}

/* One of the views is also reported. */
static void open_views(struct request request, struct profile *profile, struct profile *baseline,
                       size_t choice)
{
    struct profile *profiles[] = {profile, baseline};
    profile_list list = {profiles, baseline ? 2 : 1, 2};
    struct study *study = request_open_study(&request, &list, NULL, NULL, &(struct error){0});
    for (size_t i = 0; study && i < COUNT_OF(layouts); i++) {
        request.layout = layouts[i];
        struct view *view = request_open_view(&request, study, &(struct error){0});
        if (!view)
            continue;
        explore_pick(view, view->top, MOST_ROWS);
        explore_hot_path(view, view->top);
        if (i == choice % COUNT_OF(layouts))
            write_report(view, choice / COUNT_OF(layouts) % REPORT_HTML);
        view_free(view);
    }
    if (study && profile->times.reader)
        exercise_times(request, study, choice / 5);
    if (study)
        summary_free(summary_new(&request, &list, study, NULL, &(struct error){0}));
    study_free(study);
}

void exercise_profile(struct profile *profile, size_t choice)
{
    enum { WHOLE, ONE_THREAD, IMBALANCE, HIDDEN, COMPARED, NARROWINGS };
    const char *hidden = "[b-f1]";
    struct request request = {0};
    char thread[16];
    size_t narrowing = choice % NARROWINGS;
    if (narrowing == ONE_THREAD && profile->threads.count) {
        snprintf(thread, sizeof thread, "%zu", choice / NARROWINGS % profile->threads.count);
        request.study.selection.threads = thread;
    }
    if (narrowing == HIDDEN)
        request.study.reduction.hide = (text_list){&hidden, 1, 1};
    request.study.time = (struct interval_rules){
        profile->times.reader && choice % 7 < 3 ? "0.0002:2.5" : NULL, TRACE_ALWAYS};
    request.study.imbalance = narrowing == IMBALANCE && profile->threads.count > 1 ? "" : NULL;

    for (uint32_t at = 0; at < profile->threads.count && at < MOST_ROWS; at++)
        profile_thread(profile, at);
    open_views(request, profile, narrowing == COMPARED ? profile : NULL, choice);
}

void exercise_definition(struct profile *profile, const char *definition)
{
    struct request request = {.study.derive = {&definition, 1, 1}};
    open_views(request, profile, NULL, strlen(definition));
}
