/* The view that bears a finding out, with the same numbers. */
#pragma once

#include "view/request.h"

enum evidence_kind {
    EVIDENCE_NONE,
    EVIDENCE_SPREAD,     /* the procedure's own cost over the workers */
    EVIDENCE_STATISTICS, /* the same, where the profile stores them: in the tree */
    EVIDENCE_LINES,      /* of the procedure */
    EVIDENCE_OWNERS,     /* an activity, by the user's procedures and the routines that they call */
    EVIDENCE_CALLS,      /* the flat view by call count */
    EVIDENCE_FLAT,
    EVIDENCE_TIMELINE, /* with the procedure marked */
};

/* Its strings last as long as the profiles, and may be NULL. */
struct evidence {
    enum evidence_kind kind;
    const char *metric;
    const char *procedure, *activity;
    const char *threads; /* a list of those that the numbers are of */
    bool is_per_worker;  /* the numbers are a minimum, a mean or a maximum */
    bool is_change;
    bool undoes_hiding; /* which has removed what the finding names */
};

/* A pattern for just that name, which lasts as long as the study's profiles. NULL for NULL. */
const char *evidence_pattern(const char *name, const struct study *study);

/* The request that shows it, made from the one that the summary was of. Its strings last as long as
 * the study's profiles. Free it with evidence_request_free. */
struct request evidence_request(struct evidence evidence, const struct request *base,
                                const struct study *study);
void evidence_request_free(struct request *request);
