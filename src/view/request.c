#include "view/request.h"

#include "base/array.h"
#include "base/error.h"
#include "study/compare/loss.h"
#include "study/study.h"
#include "view/explore.h"

#include <string.h>

const char *const view_kind_names[VIEW_KIND_COUNT] = {"tree", "callers", "callees", "flat"};
const char *const grouping_names[GROUPING_COUNT] = {"procedure", "line",        "file", "module",
                                                    "activity",  "instruction", "owner"};
const char *const sort_key_names[SORT_NAME] = {"inclusive", "exclusive", "calls", "name"};

/* Whether the text may refer to the metric "trace time", which exists only if the trace is read. */
static bool mentions_trace(const char *text)
{
    return text && strcasestr(text, "trace");
}

struct study *request_open_study(const struct request *request, const profile_list *profiles,
                                 const struct study *earlier, const struct progress *progress,
                                 struct error *error)
{
    struct study_settings settings = request->study;
    if (settings.imbalance && !*settings.imbalance && request->metric)
        settings.imbalance = request->metric;
    settings.followed = request->metric;
    bool needs_trace = mentions_trace(request->metric) || mentions_trace(settings.imbalance);
    array_each (definition, &settings.derive)
        needs_trace |= mentions_trace(*definition);
    if (needs_trace)
        settings.time.trace = TRACE_ALWAYS;
    return study_new(profiles, &settings, earlier, progress, error);
}

bool request_needs_new_study(const struct request *request, const struct study *study)
{
    uint32_t subject =
        study->loss != NO_ID && request->metric ? loss_find_subject(study, request->metric) : NO_ID;
    return subject != NO_ID && subject != study->infos.items[study->loss].base;
}

static uint32_t default_sort_metric(const struct study *study)
{
    uint32_t change = study->loss;
    array_each (at, &study->listed) {
        struct metric_info info = study->infos.items[*at];
        if (info.statistic == STATISTIC_CHANGE &&
            (change == NO_ID || info.base == study->first_metric))
            change = *at;
    }
    return change == NO_ID ? study->first_metric : change;
}

bool request_sort_order(const struct request *request, const struct study *study,
                        struct sort_order *order, struct error *error)
{
    uint32_t metric =
        request->metric ? study_find_metric(study, request->metric) : default_sort_metric(study);
    if (study->loss != NO_ID && metric == study->infos.items[study->loss].base)
        metric = study->loss;
    *order = (struct sort_order){metric, request->sort, request->reverse};
    return metric != NO_ID || !request->metric ||
           study_fail_unknown_metric(study, request->metric, error);
}

struct view *request_open_view(const struct request *request, struct study *study,
                               struct error *error)
{
    struct sort_order order;
    if (!request_sort_order(request, study, &order, error))
        return NULL;
    const char *focus = request->layout.kind == VIEW_TREE ? NULL : request->focus;
    struct view *view = view_new(study, request->layout, order, request->filter, focus, error);
    for (size_t i = 0; view && i < request->zoom.count; i++) {
        const char *pattern = request->zoom.items[i];
        view->top = explore_zoom(view, view->top, pattern, error);
        if (!view->top) {
            fail(error, "cannot zoom: no row %smatches '%s'", i ? "inside the last " : "", pattern);
            view_free(view);
            return NULL;
        }
    }
    return view;
}
