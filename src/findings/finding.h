/* One thing that is worth reporting about a run, as ids and numbers. src/present words it.
 *
 * Costs are in the unit of the summary's metric, and those of an average worker unless they say
 * otherwise. Procedures, places and threads are those of the summary's profile. */
#pragma once

#include "analysis/gpu_use.h"
#include "base/array.h"
#include "findings/evidence.h"
#include "study/own_instructions.h"

enum finding_kind {
    FINDING_IMBALANCE,
    FINDING_SERIAL,
    FINDING_COMMUNICATION,
    FINDING_THREADING,
    FINDING_GPU,
    FINDING_IO,
    FINDING_MEMORY,
    FINDING_IDLE,
    FINDING_OFF_CPU,
    FINDING_CORES,
    FINDING_HANG,
    FINDING_CALLS,
    FINDING_HOTSPOT,
    FINDING_REGRESSION,
    FINDING_IMPROVEMENT,
    FINDING_SCALING,
    FINDING_RECORDING,
    FINDING_KIND_COUNT,
};

/* Findings sort in this order, then by share. IS_CAUSE is work that others wait for, or a change
 * in waiting that a change in work explains. IS_WORK is a hot spot. */
enum urgency { IS_GRAVE_FLAW, IS_HANG, IS_CHANGE, IS_CAUSE, IS_WASTE, IS_WORK, IS_REMARK };

/* A library routine, and the user's procedure that calls it. Either may be NO_PROCEDURE. */
struct library_call {
    uint32_t caller, routine;
    struct place site;
    double cost;
    uint32_t thread; /* the thread that has this cost, or NO_ID for the average worker */
    bool is_lock;
};

/* Work that others wait for. */
struct lateness {
    uint32_t activity;
    double max, mean; /* the procedure's cost on the late worker; its team's mean, or NaN */
    uint32_t team_size;
    uint32_t caller;         /* with has_only_statistics, it stands in for an unknown line */
    uint32_t idle_thread;    /* a thread without work while the others are even, or NO_ID */
    bool is_alone;           /* no other worker runs the procedure */
    bool is_on_main_threads; /* only the main thread of each process runs it */
    bool is_one_of_many;     /* the procedure explains less than half of the waiting */
    bool has_only_statistics;
    struct library_call wait;
    struct time_range when; /* when a lone worker runs it, if nearly without a break; else empty */
    double growth; /* cost in the last quarter / in the first, if it grows steadily; else 0 */
};

/* Time in one activity, or without samples. */
struct overhead {
    double cost;              /* the total, on the finding's thread if there is one */
    double explained;         /* the part of `cost` that is in delays, or is start-up */
    double start_up;          /* the part of `explained` that is start-up */
    struct library_call call; /* the costliest call in this time */
    double waiting;           /* the waiting that this time causes on the other workers */
    struct library_call wait; /* the call in which they wait */
    bool may_be_symptom;      /* this may be just a wait for workers that are off the CPU */
    bool may_be_imbalance;    /* the profile cannot show imbalance within single iterations */
    /* A worker is off the CPU because it sleeps or is in the kernel. It has no core because workers
     * share CPUs, because of a cgroup's quota, or else because of other load on the node. */
    enum { CAUSE_UNKNOWN, CAUSE_SLEEP, CAUSE_KERNEL, CAUSE_SHARING, CAUSE_QUOTA, CAUSE_LOAD } cause;
};

struct hot_spot {
    double cost;
    uint32_t workers;            /* how many workers run the procedure; `cost` is their mean */
    uint32_t caller;             /* the caller with at least half of the cost, or NO_PROCEDURE */
    bool has_other_callers;      /* no caller has nearly all of it */
    bool is_in_library;          /* the procedure itself is not the user's code */
    struct library_call library; /* the routine that much of the cost is in */
    enum kind place_kind;        /* of the finding's place: a line or a loop */
    double place_cost;           /* the cost at that place; 0 if other threads run it too */
    double vector_share;         /* the vector instructions' share of its own cost, or NaN */
    struct miss_rate misses;
};

struct tiny_calls {
    double calls, cost_per_call; /* `calls` is summed over all workers; the cost is exclusive */
    uint32_t other_count;        /* the number of other such procedures */
    bool is_timed;               /* the overhead is that of an instrumenting timer */
};

/* A cost in the earlier run and in this run. The names are those of the compared rows. */
struct difference {
    const char *procedure, *routine, *activity; /* each may be NULL */
    const char *file;
    double before, now;
    double first; /* the first run's cost; in a scaling series, `before` is the ideal cost */
    bool is_per_worker;
    const char *step_label; /* in a history: the run in which the cost changed, or NULL */
    double before_step, after_step;
    /* What is compared: a row, or a measure of the whole run. Only the latter has a `part`. */
    enum { DIFF_ROW, DIFF_LENGTH, DIFF_LONGEST_WORKER, DIFF_TOTAL } kind;
    const char *part; /* the part of the account that explains most of the change, or NULL */
    double part_before, part_now;
};

/* The point from which more workers no longer help. */
struct scaling_limit {
    uint32_t position; /* this run and all later ones waste workers; the run count if none does */
    uint32_t enough_workers; /* in strong scaling, the size of a smaller run nearly as fast; or 0 */
    double growth_of_calls;  /* in weak scaling, the factor by which calls grew; 0 if small */
};

struct flaw {
    enum {
        NO_SAMPLES,
        FEW_SAMPLES_TAKEN,
        LOST_SAMPLES,
        BROKEN_STACKS,
        NO_STACKS,
        NO_SYMBOLS,
        UNTRACED
    } kind;
    double amount; /* a cost, or the samples of FEW_SAMPLES_TAKEN; 0 if samples are missing */
};

enum finding_form {
    FORM_LATENESS,
    FORM_OVERHEAD,
    FORM_START_UP,
    FORM_HANG,
    FORM_GPU_WORK,
    FORM_GPU_KERNEL,
    FORM_GPU_IDLE,
    FORM_GPU_COMMUNICATION,
    FORM_TINY_CALLS,
    FORM_HOT_SPOT,
    FORM_SIGNED_COST, /* a hot spot in a profile that is the difference of two */
    FORM_DIFFERENCE,
    FORM_SCALING_LIMIT,
    FORM_FLAW,
    FORM_COUNT,
};

struct finding {
    enum finding_kind kind;
    enum finding_form form; /* says which member of the union is valid, if any */
    enum urgency urgency;
    double share;  /* a fraction, usually of the run's length; or NaN */
    double saving; /* the most that a fix could take off the run's length, or NaN */
    uint32_t procedure;
    struct place place;
    uint32_t thread; /* the culprit, or NO_ID */
    struct evidence evidence;
    union {
        struct lateness lateness;
        struct overhead overhead; /* also for FORM_START_UP and FORM_GPU_WORK */
        struct gpu_cost kernel;
        struct tiny_calls calls;
        struct hot_spot hot; /* also for FORM_SIGNED_COST */
        struct difference difference;
        struct scaling_limit limit;
        struct flaw flaw;
    };
};

typedef ARRAY(struct finding) finding_list;
