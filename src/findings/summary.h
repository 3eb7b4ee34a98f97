/* What limits a run: its activities, its efficiencies, and findings in plain words. */
#pragma once

#include "base/array.h"
#include "base/names.h"
#include "view/request.h"

enum finding_kind {
    FINDING_IMBALANCE,
    FINDING_SERIAL,
    FINDING_COMMUNICATION,
    FINDING_THREADING,
    FINDING_GPU,
    FINDING_IO,
    FINDING_MEMORY,
    FINDING_IDLE,
    FINDING_CALLS,
    FINDING_HOTSPOT,
    FINDING_REGRESSION,
    FINDING_IMPROVEMENT,
    FINDING_SCALING,
    FINDING_RECORDING,
    FINDING_KINDS,
};

struct finding_words {
    const char *name, *title; /* for programs, and for people */
};

extern const struct finding_words finding_words[FINDING_KINDS];

/* Findings are told in this order, and within one by share. */
enum urgency { DOUBTS_THE_REST, IS_CHANGE, IS_CAUSE, IS_WASTE, IS_WORK, IS_REMARK };

enum evidence_kind {
    EVIDENCE_NONE,
    EVIDENCE_SPREAD,     /* the procedure over the workers */
    EVIDENCE_STATISTICS, /* the same, where the profile stores them: in the tree */
    EVIDENCE_CALLERS,    /* of the procedure */
    EVIDENCE_LINES,      /* of the procedure */
    EVIDENCE_CALLS,      /* the flat view by call count */
    EVIDENCE_CHANGE,     /* the flat view, in the order that a comparison has by itself */
    EVIDENCE_FLAT,
    EVIDENCE_ACTIVITIES,
    EVIDENCE_TIMELINE, /* with the procedure marked */
};

/* The view that bears a finding out. */
struct evidence {
    enum evidence_kind kind;
    const char *pattern; /* for the procedure, or NULL */
    const char *metric;
    bool is_own_cost;   /* for the most part, rather than that of libraries which it calls */
    bool is_in_library; /* where hiding may have removed it */
};

/* Unknown text is NULL. */
struct finding {
    enum finding_kind kind;
    enum urgency urgency;
    double share; /* of the run's length, or NaN */
    const char *name, *file;
    uint32_t line;
    const char *worker;
    const char *text;
    struct evidence evidence;
};

struct activity_share {
    const char *name;
    double cost, share;
};

/* Of one run of a series. Speed-up and efficiency are against the first, or NaN. */
struct run_figures {
    const char *label;
    uint32_t workers;
    double length, speed_up, efficiency;
};

struct summary {
    const struct profile *profile;
    const char *metric, *unit; /* NULL without a metric */
    const char *extent;        /* "8 workers, 18.9 s" */
    uint32_t workers, helpers;
    double length;                                 /* the longest worker's total */
    ARRAY(struct activity_share) activities;       /* those with any cost, the largest first */
    double load_balance, communication_efficiency; /* NaN without several workers */
    const struct series *series;                   /* or NULL */
    ARRAY(struct run_figures) runs;
    ARRAY(struct finding) findings;
    text_list notes; /* what is in order, and what this profile cannot know */
    struct names strings;
};

/* `earlier` is a study of the profiles to share work with. NULL on failure. */
struct summary *summary_new(const struct request *request, const profile_list *profiles,
                            const struct study *earlier, const struct progress *progress,
                            struct error *error);
void summary_free(struct summary *summary);

/* What of a request a summary depends on. Free the result's settings. */
struct request summary_request(const struct request *request, const struct study *study);
