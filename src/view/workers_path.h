/* The hot path of a run's workers alone. */
#pragma once

#include "view/request.h"

/* On the wall clock a helper that only sleeps costs as much as a worker, and would lead the hot
 * path astray. Returns the row of the view at which the workers' own path ends, or NULL if there
 * are no helpers or the request selects threads itself. */
struct row *workers_hot_path(struct view *view, const struct request *request,
                             const profile_list *profiles);
