/* The view that shows the numbers behind a finding. */
#pragma once

#include "view/request.h"

enum evidence_kind {
    EVIDENCE_NONE,
    EVIDENCE_SPREAD,     /* the procedure's own cost over the workers */
    EVIDENCE_STATISTICS, /* like EVIDENCE_SPREAD, but in the tree, from stored statistics */
    EVIDENCE_LINES,      /* the lines of the procedure */
    EVIDENCE_OWNERS,     /* an activity, by the user's procedures and the routines that they call */
    EVIDENCE_CALLS,      /* the flat view by call count */
    EVIDENCE_FLAT,       /* the flat view by the metric */
    EVIDENCE_TIMELINE,   /* the timeline, with the procedure marked if there is one */
};

/* The strings last as long as the profiles, and may be NULL. */
struct evidence {
    enum evidence_kind kind;
    const char *metric;
    const char *procedure, *activity;
    const char *threads; /* the threads that the numbers cover, as for --thread */
    bool is_per_worker;  /* the view has the minimum, mean and maximum over the workers */
    bool is_change;      /* the view is sorted by the change between runs */
    bool undoes_hiding;  /* the view ignores --hide, which would remove what the finding names */
};

/* Returns a pattern that matches only this name, or NULL for NULL. The profile owns it. */
const char *evidence_pattern(const char *name, const struct study *study);

/* Returns the request that shows the evidence, without applying `threads`. The summary was made
 * from `base`. The strings last as long as the study's profiles. Free the result's `study`. */
struct request evidence_request(struct evidence evidence, const struct request *base,
                                const struct study *study);
