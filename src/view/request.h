/* A view as the command line describes it. The screen and the reports both open theirs from it. */
#pragma once

#include "view/view.h"

struct request {
    struct study_settings study; /* if study.imbalance is "", `metric` is used for it */
    struct layout layout;
    const char *metric; /* the name of the sort metric, or NULL for the default */
    enum sort_key sort;
    bool reverse;
    const char *filter, *focus; /* the patterns of --filter and --focus, or NULL */
    text_list zoom;             /* steps for explore_zoom, the outermost first */
};

/* Makes the study that the request describes, or returns NULL. `earlier` is another study of the
 * same profiles to share work with, or NULL. */
struct study *request_open_study(const struct request *request, const profile_list *profiles,
                                 const struct study *earlier, const struct progress *progress,
                                 struct error *error);

/* A study of a series computes the loss of one metric only. Returns whether the request asks for a
 * different metric, and so needs a new study. */
bool request_needs_new_study(const struct request *request, const struct study *study);

/* Works out the sort order, and fails if the request's metric is unknown. The default is the
 * study's first metric, or its change if there is a baseline. The metric that a series follows is
 * replaced by its loss. */
bool request_sort_order(const struct request *request, const struct study *study,
                        struct sort_order *order, struct error *error);

/* Makes the view and applies its zooms. The tree view ignores the focus. Returns NULL on
 * failure. */
struct view *request_open_view(const struct request *request, struct study *study,
                               struct error *error);

extern const char *const view_kind_names[VIEW_KIND_COUNT];
extern const char *const grouping_names[GROUPING_COUNT];
/* Indexed by sort_key minus 1, since SORT_DEFAULT has no name. */
extern const char *const sort_key_names[SORT_NAME];
