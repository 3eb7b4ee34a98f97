/* A loaded profile: its procedures, its metrics, a call tree or a call graph, and the costs. */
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

/* One item of metadata, which is shown with the profile's details. */
struct fact {
    const char *section, *name, *value;
};

/* Advice on recording a better profile, in terms of the format's own tool, such as "perf record -F
 * 4000". Each is NULL if there is none. */
struct remedies {
    /* How to get more samples, complete stacks, names and lines, fewer lost samples, costs by
     * instruction, and timestamps. */
    const char *more_samples, *whole_stacks, *symbols, *lost_samples, *instructions, *times;
    const char *off_cpu; /* how to record why a thread has no samples */
};

/* The system resources that the job used, if the recording has them. */
struct resources {
    bool are_known;
    double peak_memory;               /* of the largest process, in bytes */
    double bytes_read, bytes_written; /* by all processes */
    double throttled_seconds;         /* the seconds for which a cgroup's limit held the job back */
    double recorder_load; /* the share of a core that the busiest recorder itself used */
    /* the launcher's option that binds each thread to a core, or NULL */
    const char *binding_option;
};

/* A profile's strings are literals or interned in `names`. After profile_finish nothing changes,
 * except that names may be added and instructions disassembled. */
struct profile {
    const char *format;
    const char *title;
    const char *path;          /* as the user named it */
    const char *directory;     /* the folder that holds it, for finding sources */
    ARRAY(const char *) files; /* the files that it was read from */

    struct names *names;
    ARRAY(struct procedure) procedures;
    metric_list metrics;
    uint32_t default_metric; /* preferred as the first metric to show, other things being equal */

    enum shape shape;
    scope_list tree;
    struct graph graph;
    struct instructions *instructions; /* shared with the profiles that are made from this one */
    struct values values;              /* all threads together */
    struct threads threads;
    ARRAY(struct thread) thread_identities; /* by thread; read them with profile_thread */
    struct times times;                     /* empty in a profile that is made from another */
    struct time_range range;                /* the range given to cut_time, or else ALL_TIME */

    /* The number of workers, if the file has only their sum; otherwise 0. */
    uint32_t summed_workers;
    bool has_separate_runs; /* its files come from separate runs */
    bool is_unfinished;     /* the job was still running, or was killed, when its recording ended */
    bool may_grow;          /* its recorder may still be writing */
    /* The run's wall-clock seconds as the file states them, or their mean with --repeats; 0 if
     * unknown. */
    double stated_elapsed;
    /* If the profile is the mean of --repeats: each repetition's elapsed seconds, or NaN. */
    ARRAY(double) repeat_seconds;

    /* If the profile has no caller information, a sentence that says why. The roots' inclusive
     * costs may then overlap, so that they add up to more than the total. */
    const char *why_no_calls;
    /* If costs are missing, as when a file is cut short or a rank is lost, the warning that says
     * so. */
    const char *incomplete_warning;
    const char *summary_caveat; /* a caveat that the summary must mention, or NULL */
    bool has_estimated_stacks;  /* made from a call graph, so inclusive costs are estimates */
    bool omits_waiting;         /* time in libraries, where ranks wait, was not sampled */
    /* Ranks' communication is not recorded, so their waiting looks like work. */
    bool lacks_communication;
    /* When rows are grouped by file, a cost belongs to the file of its line, and not to that of its
     * procedure. */
    bool files_follow_lines;

    ARRAY(const char *) warnings; /* faults of the input, which are always printed */
    /* Limits of the format, which are shown on the screen and in text reports. */
    ARRAY(const char *) caveats;
    ARRAY(struct fact) facts;
    struct remedies remedies;
    struct resources resources;
    bool follows_frame_pointers; /* its stacks were unwound by frame pointers */
    double lost_fraction;        /* the fraction of samples that the recorder lost */

    /* Why building failed: a limit was exceeded, or the user stopped it. Further building does no
     * harm, so a loader need only call profile_is_ok now and then. */
    struct error error;
    struct progress_meter meter; /* counts the steps of building; a stop is written to `error` */

    id_list formula_order; /* for metrics_evaluate; set by profile_finish */
    /* The profile that this one was made from, or NULL if this one owns its names and formulas.
     * Most metadata, such as warnings and facts, is not copied from the origin. */
    const struct profile *origin;
    struct flows *flows; /* how the origin's scopes map to these, if frames of a tree were hidden */
    bool borrows_tree;   /* the tree and the procedures are the origin's */
    bool borrows_names;  /* the names belong to an earlier load of the same files */
    struct index procedure_index;
    struct map *place_names; /* a cache for profile_place_name, with one map for each kind */
};

typedef ARRAY(struct profile *) profile_list;

/* Returns a profile with an empty tree. */
struct profile *profile_new(void);
/* Returns a profile with the origin's procedures, metrics and thread count, but no scopes or
 * values. */
struct profile *profile_derive(const struct profile *origin);
/* Returns a profile that shares the origin's tree and has its thread count, but no metrics or
 * values. */
struct profile *profile_new_sharing_tree(const struct profile *origin);
/* Reports the progress of building the profile, under the name `phase`, until profile_finish. */
void profile_set_progress(struct profile *profile, const struct progress *progress,
                          const char *phase);
/* Makes a built profile ready for reading: orders its formulas, completes its tree or graph, and
 * frees the indexes that building needed. Call it once. */
void profile_finish(struct profile *profile);
void profile_free(struct profile *profile);

/* Makes an empty profile share the names of an earlier one that it is going to replace. */
void profile_borrow_names(struct profile *profile, const struct profile *earlier);
/* Frees `earlier`, and makes `profile` the owner of the names that they shared. */
void profile_replace(struct profile *earlier, struct profile *profile);

/* These intern a name: `size` bytes of a text, a whole string, or a formatted one. */
name_id profile_intern_bytes(struct profile *profile, const char *text, size_t size);
name_id profile_intern(struct profile *profile, const char *text);
name_id profile_intern_printf(const struct profile *profile, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* Like profile_intern_printf, but returns the interned text. The caller does not free it. */
const char *profile_sprintf(const struct profile *profile, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* Returns a name such as "loop at solve.c:12", or "solve.c:14" for a line. */
name_id profile_place_name(const struct profile *profile, enum kind kind, struct place place);

static inline const char *profile_text(const struct profile *profile, name_id name)
{
    return names_text(profile->names, name);
}

/* Why the profile lacks some of the run's costs, or NULL. */
static inline const char *profile_why_incomplete(const struct profile *profile)
{
    if (!profile->incomplete_warning && profile->is_unfinished)
        return "the job was still running, or was killed, when its recording ended";
    return profile->incomplete_warning;
}

/* The mean of --repeats has a copy of its metrics for each repetition, after its own. Returns the
 * number of that copy of a metric. */
static inline uint32_t profile_repeat_metric(const struct profile *mean, size_t repeat,
                                             uint32_t metric)
{
    return (uint32_t)((repeat + 1) * (mean->metrics.count / (mean->repeat_seconds.count + 1)) +
                      metric);
}

/* Finds or adds the procedure, and returns its number. */
uint32_t profile_intern_procedure(struct profile *profile, struct procedure procedure);
/* Returns the procedure "<hidden>", which gets the exclusive cost of hidden roots. */
uint32_t profile_hidden_procedure(struct profile *profile);
/* These two append without looking for a duplicate, and return the new number. Past the limit, they
 * fail the profile and return the last number. A thread's texts are copied, but its `affinity` is
 * not. */
uint32_t profile_add_metric(struct profile *profile, struct metric metric);
uint32_t profile_add_thread(struct profile *profile, struct thread thread);
/* Sets the thread's command, and makes its label anew if the command has changed. */
void profile_rename_thread(struct profile *profile, uint32_t thread, const char *command);

void profile_warn(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds a warning that costs are missing. The first such warning becomes `incomplete_warning`. */
void profile_warn_incomplete(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
void profile_add_caveat(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);
void profile_add_fact(struct profile *profile, const char *section, const char *name,
                      const char *format, ...) PRINTF_LIKE(4, 5);

/* Sets the profile's error to say that a limit was exceeded. `what` is a plural, such as
 * "metrics". */
void profile_fail_limit(struct profile *profile, const char *what, size_t limit);
/* Whether one more scope, procedure or slot may be added if there are `count` already. If not, the
 * profile's error is set. */
bool profile_has_room(struct profile *profile, size_t count);
/* Guards against small inputs that expand enormously. Fails the profile and returns false if
 * `count` derived values are too many for the `input_size` scopes and values of the input. It also
 * returns false if the profile has failed already, or the user stops the work. */
bool profile_check_expansion(struct profile *profile, size_t count, size_t input_size);
/* Fails a profile that has very many scopes and metrics but few values. Every row holds every
 * metric, so the views would be huge. */
void profile_check_sparsity(struct profile *profile);

static inline bool profile_is_ok(const struct profile *profile)
{
    return !failed(&profile->error);
}

/* Returns a thread's identity. A derived profile has the threads of its origin. */
struct thread profile_thread(const struct profile *profile, uint32_t thread);
/* Closes the reader of single threads. The number of threads stays. */
void profile_close_threads(struct profile *profile);
/* Sorts the threads' identities by label, in natural order, but does not move their values. Returns
 * a new array of each thread's new number, or NULL if there are fewer than two. */
uint32_t *profile_sort_threads(struct profile *profile);
