#include "findings/evidence.h"

#include "base/array.h"
#include "model/profile.h"
#include "study/reduction.h"
#include "study/study.h"

static const char *name_of_role(const struct study *study, const char *metric,
                                enum statistic statistic)
{
    return study_name_for(study, (struct metric_role){study_find_metric(study, metric), THIS_RUN,
                                                      .statistic = statistic});
}

struct request evidence_request(struct evidence evidence, const struct request *base,
                                const struct study *study)
{
    const struct profile *profile = study_profile(study);
    const char *pattern = evidence.pattern ? profile_string(profile, "%s", evidence.pattern) : NULL;
    const char *metric = profile_string(profile, "%s", evidence.metric);
    struct request request = {study_settings_copy(&base->study), .layout.kind = VIEW_FLAT,
                              .metric = metric};
    if (study->settings.series)
        request.metric = name_of_role(study, metric, STATISTIC_IN_RUN);
    request.study.imbalance = NULL;
    request.study.per = PER_WORKER;
    if (evidence.is_in_library) {
        reduction_rules_free(&request.study.reduction);
        request.study.reduction = (struct reduction_rules){0};
    }
    switch (evidence.kind) {
    case EVIDENCE_SPREAD:
    case EVIDENCE_STATISTICS:
        request.study.imbalance = metric;
        request.metric = name_of_role(study, metric, STATISTIC_IMBALANCE);
        request.sort = evidence.is_own_cost ? SORT_EXCLUSIVE : SORT_INCLUSIVE;
        request.layout.kind = evidence.kind == EVIDENCE_SPREAD ? VIEW_FLAT : VIEW_TREE;
        *(evidence.kind == EVIDENCE_SPREAD ? &request.focus : &request.filter) = pattern;
        break;
    case EVIDENCE_CALLERS:
    case EVIDENCE_LINES:
        request.layout.kind = evidence.kind == EVIDENCE_CALLERS ? VIEW_CALLERS : VIEW_FLAT;
        request.sort = SORT_INCLUSIVE;
        array_push(&request.zoom, pattern);
        break;
    case EVIDENCE_CALLS:
        request.sort = SORT_CALLS;
        break;
    case EVIDENCE_CHANGE:
        request.metric =
            name_of_role(study, metric, study->settings.series ? STATISTIC_LOSS : STATISTIC_CHANGE);
        break;
    case EVIDENCE_ACTIVITIES:
        request.layout.grouping = BY_ACTIVITY;
        break;
    case EVIDENCE_TIMELINE:
        request.focus = pattern;
        break;
    case EVIDENCE_FLAT:
    case EVIDENCE_NONE:
        break;
    }
    return request;
}

void evidence_request_free(struct request *request)
{
    study_settings_free(&request->study);
    array_free(&request->zoom);
}
