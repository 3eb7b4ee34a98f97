/* A view in the words of the command line. The screen and the reports open theirs from it. */
#pragma once

#include "view/view.h"

struct request {
    struct study_settings study; /* an `imbalance` of "" stands for `metric` */
    struct layout layout;
    const char *metric; /* or NULL */
    enum sort_key sort;
    bool reverse;
    const char *filter, *focus; /* or NULL */
    text_list zoom;
};

struct study *request_study(const struct request *request, const profile_list *profiles,
                            const struct study *earlier, const struct progress *progress,
                            struct error *error);

/* Whether its metric is not the one that the study follows through a series, so that it needs a new
 * study. */
bool request_follows_another(const struct request *request, const struct study *study);

/* Without a metric of its own: the first one, or under a baseline its change. In a series, a metric
 * stands for its loss. */
bool request_order(const struct request *request, const struct study *study, struct order *order,
                   struct error *error);

/* NULL on failure. */
struct view *request_view(const struct request *request, struct study *study, struct error *error);

extern const char *const view_kind_names[VIEW_KINDS];
extern const char *const grouping_names[GROUPINGS];
extern const char *const sort_names[SORT_NAME]; /* from SORT_INCLUSIVE on */
