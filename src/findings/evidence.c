#include "findings/evidence.h"

#include "base/array.h"
#include "match/pattern.h"
#include "model/profile.h"
#include "study/reduction.h"
#include "study/study.h"

#include <stdlib.h>

static const char *name_of_statistic(const struct study *study, const char *metric,
                                     enum statistic statistic)
{
    return study_make_metric_name(study, (struct metric_info){study_find_metric(study, metric),
                                                              THIS_RUN, .statistic = statistic});
}

const char *evidence_pattern(const char *name, const struct study *study)
{
    char *pattern = name ? pattern_for_name(name) : NULL;
    const char *interned = pattern ? profile_sprintf(study_profile(study), "%s", pattern) : NULL;
    free(pattern);
    return interned;
}

struct request evidence_request(struct evidence evidence, const struct request *base,
                                const struct study *study)
{
    const char *metric = evidence.metric;
    const char *pattern = evidence_pattern(evidence.procedure, study);
    struct request request = {study_settings_copy(&base->study), .layout.kind = VIEW_FLAT,
                              .metric = metric};
    if (evidence.is_change)
        request.metric = name_of_statistic(
            study, metric, study->settings.series ? STATISTIC_LOSS : STATISTIC_CHANGE);
    else if (study->settings.series)
        request.metric = name_of_statistic(study, metric, STATISTIC_IN_RUN);
    request.study.imbalance = evidence.is_per_worker ? metric : NULL;
    request.study.per = PER_WORKER;
    if (evidence.undoes_hiding) {
        reduction_rules_free(&request.study.reduction);
        request.study.reduction = (struct reduction_rules){0};
    }
    switch (evidence.kind) {
    case EVIDENCE_SPREAD:
    case EVIDENCE_LINES:
        if (evidence.kind == EVIDENCE_SPREAD && evidence.is_per_worker)
            request.metric = name_of_statistic(study, metric, STATISTIC_IMBALANCE);
        request.sort = SORT_EXCLUSIVE;
        request.focus = pattern;
        break;
    case EVIDENCE_STATISTICS:
        request.metric = name_of_statistic(study, metric, STATISTIC_IMBALANCE);
        request.layout.kind = VIEW_TREE;
        request.filter = pattern;
        break;
    case EVIDENCE_OWNERS:
        request.layout.grouping = BY_OWNER;
        request.focus = evidence_pattern(evidence.activity, study);
        break;
    case EVIDENCE_CALLS:
        request.sort = SORT_CALLS;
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
