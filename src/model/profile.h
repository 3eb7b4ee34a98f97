/* A loaded profile: its procedures, its metrics, one of two shapes, and the costs. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/progress.h"
#include "model/graph/graph.h"
#include "model/metric.h"
#include "model/threads/threads.h"
#include "model/time/times.h"
#include "model/tree.h"

enum shape { SHAPE_TREE, SHAPE_GRAPH };

/* Something to show under the profile's details, such as its metadata. */
struct fact {
    const char *section, *name, *value;
};

/* How to record it better, in the words of the format's own tool: "perf record -F 4000".
 * NULL where there is nothing to say. */
struct remedies {
    const char *more_samples, *whole_stacks, *symbols, *lost_samples, *instructions, *times;
    const char *off_cpu; /* shows why a thread has no samples */
};

/* What the job took from the system, where the recording tells. */
struct resources {
    bool are_known;
    double peak_memory;               /* of the largest process, in bytes */
    double bytes_read, bytes_written; /* by all processes */
    double throttled;                 /* the seconds for which a cgroup's limit held the job back */
    const char *binding_option;       /* its launcher's way to give each thread a core, or NULL */
};

/* Its strings are literals or interned in `names`. Once it is finished, only the names grow. */
struct profile {
    const char *format;
    const char *title;
    const char *path;          /* as the user named it */
    const char *directory;     /* where it lies, for finding sources */
    ARRAY(const char *) files; /* that it was read from */

    struct names *names;
    ARRAY(struct procedure) procedures;
    metric_list metrics;
    uint32_t first_metric; /* the one to open on; a metric whose total is 0 is passed over */

    enum shape shape;
    scope_list tree;
    struct graph graph;
    struct instructions *instructions; /* shared like the names, and looked up late */
    struct values values;              /* all threads together */
    struct threads threads;
    ARRAY(struct thread) identities; /* by thread; ask profile_thread */
    struct times times;              /* only a loaded profile has them */
    struct time_range range;         /* of the run, in which its costs arose */

    uint32_t summed_workers; /* where only their sum is stored and their number is told; else 0 */
    bool adds_runs;          /* its files show that they are of separate runs */
    bool is_unfinished;    /* the job was still running, or was killed, when its recording ended */
    bool may_grow;         /* its recorder may still be writing */
    double stated_elapsed; /* seconds on the wall clock, where it has no times but tells; else 0 */
    ARRAY(double) repeats; /* of a mean run: each repetition's elapsed time, or NaN */

    /* If who called whom is unknown, a sentence on why. The roots' inclusive costs may then
     * overlap, and are never added. */
    const char *why_no_calls;
    /* If costs are missing, as when a file is cut short or a rank is lost, the warning that says
     * so. */
    const char *incomplete;
    const char *blind_spot;    /* the caveat that a diagnosis must mention, or NULL */
    bool has_estimated_stacks; /* made from a call graph, so inclusive costs are not to be judged */
    bool omits_waiting;        /* it shows no time in libraries, where ranks wait for each other */
    bool lacks_communication;  /* of its ranks, whose waiting therefore looks like work */
    bool files_follow_lines;   /* a file holds the cost of its lines, not of its procedures */

    ARRAY(const char *) warnings; /* something is wrong with the input: always told */
    ARRAY(const char *)
    caveats; /* what such a profile cannot know: told on the screen and in text */
    ARRAY(struct fact) facts;
    struct remedies remedies;
    struct resources resources;
    bool follows_frame_pointers; /* for its stacks, where the recording tells */
    double lost_fraction;        /* of the samples, where the recording tells */

    /* Why building failed: a limit was passed, or the user stopped it. Further building does no
     * harm, so a loader need only ask profile_is_intact now and then. */
    struct error error;
    struct progress_meter meter; /* counts the steps of building, and fails into `error` */

    id_list formula_order;        /* set by profile_finish */
    const struct profile *origin; /* if set, it owns the names and the formulas */
    struct flows *flows;          /* from the origin's slots, where frames of a tree were hidden */
    bool borrows_tree;            /* the tree and the procedures are the origin's */
    bool borrows_names;           /* from an earlier state of the same files */
    struct index procedure_index;
    struct map *place_names; /* by kind; part of the names */
};

typedef ARRAY(struct profile *) profile_list;

/* An empty tree. */
struct profile *profile_new(void);
/* One with the origin's procedures, metrics and thread count, and no scopes or values yet. */
struct profile *profile_derive(const struct profile *origin);
/* One with the origin's finished tree and its thread count, and no metrics or values yet. */
struct profile *profile_borrow(const struct profile *origin);
/* Makes building show its progress until the profile is finished. */
void profile_report_to(struct profile *profile, const struct progress *progress, const char *phase);
/* Called once, when the loader is done. */
void profile_finish(struct profile *profile);
void profile_free(struct profile *profile);

/* For an empty profile that is to replace an earlier one. Both then share one table of names. */
void profile_borrow_names(struct profile *profile, const struct profile *earlier);
/* Frees the earlier one, whose names pass to the other. */
void profile_replace(struct profile *earlier, struct profile *profile);

name_id profile_span(struct profile *profile, const char *text, size_t size);
name_id profile_name(struct profile *profile, const char *text);
name_id profile_format(const struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
/* Like profile_format, but gives the interned text. */
const char *profile_string(const struct profile *profile, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* "loop at solve.c:12", "solve.c:14" and so on. */
name_id profile_place_name(const struct profile *profile, enum kind kind, struct place place);

static inline const char *profile_text(const struct profile *profile, name_id name)
{
    return names_text(profile->names, name);
}

/* Why it lacks a part of the run, or NULL. */
static inline const char *profile_why_incomplete(const struct profile *profile)
{
    if (!profile->incomplete && profile->is_unfinished)
        return "the job was still running, or was killed, when its recording ended";
    return profile->incomplete;
}

/* After its own metrics, a mean run has an internal copy of them for each repetition. */
static inline uint32_t profile_repeat_metric(const struct profile *mean, size_t repeat,
                                             uint32_t metric)
{
    return (uint32_t)((repeat + 1) * (mean->metrics.count / (mean->repeats.count + 1)) + metric);
}

/* The procedure with this identity; made if there is none. */
uint32_t profile_procedure(struct profile *profile, struct procedure procedure);
/* Both always add one, and return its number. */
uint32_t profile_add_metric(struct profile *profile, struct metric metric);
uint32_t profile_add_thread(struct profile *profile, struct thread thread);
void profile_rename_thread(struct profile *profile, uint32_t thread, const char *command);

void profile_warn(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
/* A warning that costs are missing. The first one becomes `incomplete`. */
void profile_warn_incomplete(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
void profile_caveat(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
void profile_fact(struct profile *profile, const char *section, const char *name,
                  const char *format, ...) PRINTF_LIKE(4, 5);

/* `what` is a plural, such as "metrics". */
void profile_exceed(struct profile *profile, const char *what, size_t limit);
/* Whether one more fits after this many scopes, procedures or slots. */
bool profile_has_room(struct profile *profile, size_t count);
/* Whether this many values may be worked out from so many scopes and values that were read. */
bool profile_may_compute(struct profile *profile, size_t count, size_t read);
/* Rows hold every metric, so a great many scopes and metrics with hardly a value pass a limit. */
void profile_check_table(struct profile *profile);

static inline bool profile_is_intact(const struct profile *profile)
{
    return !failed(&profile->error);
}

struct thread profile_thread(const struct profile *profile, uint32_t thread);
/* Drops the reader and keeps the count. */
void profile_close_threads(struct profile *profile);
/* Puts the threads' labels, but not their values, in natural order. Returns each thread's new
 * number, for the caller to free, or NULL. */
uint32_t *profile_sort_threads(struct profile *profile);
