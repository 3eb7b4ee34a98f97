#include "view/workers_path.h"

#include "base/array.h"
#include "base/error.h"
#include "study/study.h"
#include "study/threads/run_cache.h"
#include "study/threads/selection.h"
#include "view/explore.h"
#include "view/row_path.h"
#include "view/view.h"

#include <stdlib.h>

/* For the caller to free; NULL if all threads are workers, or none. */
static char *list_workers(struct run *run)
{
    const struct worker_role *roles = run_roles(run);
    id_list workers = {0};
    for (uint32_t thread = 0; thread < run->profile->threads.count; thread++)
        if (roles[thread].is_worker)
            array_push(&workers, thread);
    bool has_both = workers.count && workers.count < run->profile->threads.count;
    char *list = has_both ? selection_list_of(&workers) : NULL;
    array_free(&workers);
    return list;
}

struct row *workers_hot_path(struct view *view, const struct request *request,
                             const profile_list *profiles)
{
    if (profiles->count > 1 || view->top->level || !selection_is_all(request->study.selection))
        return NULL;
    char *workers = list_workers(&view->study->runs[THIS_RUN]);
    struct request narrowed = *request;
    narrowed.study.selection.threads = workers;
    struct error error = {0};
    struct study *study =
        workers ? request_study(&narrowed, profiles, view->study, view->study->progress, &error)
                : NULL;
    struct view *theirs = study ? request_view(&narrowed, study, &error) : NULL;
    row_path way = row_path_to(theirs ? explore_hot_path(theirs, theirs->top) : NULL);
    struct row *end = row_path_follow(view, &way);
    array_free(&way);
    view_free(theirs);
    study_free(study);
    free(workers);
    return end->level ? end : NULL;
}
