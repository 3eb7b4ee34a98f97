/* Decides a frame's activity, the library routine that it is in, and its owner: the user's
 * procedure that caused it. These follow from the frame's procedure and from its callers.
 *
 *   stack                                   activity       routine        owner
 *   main > exchange > MPI_Send > memcpy     communication  MPI_Send       exchange
 *   main > GOMP_parallel > gomp_barrier     threading      GOMP_parallel  main
 *   main > GOMP_parallel > solve > exp      compute        exp            solve
 */
#pragma once

#include "model/profile.h"

/* The user's options, which override the classifier's guesses. */
struct classifier_rules {
    text_list activities; /* NAME=REGEX */
    const char *own_code; /* a pattern for the user's code; NULL or "" to guess it */
    text_list hidden;     /* patterns of frames that are never named as an owner */
    text_list collapsed;  /* patterns of frames whose callees are never named as an owner */
};

enum {
    FRAME_IN_OWN_CODE = 1,   /* the frame itself is the user's */
    FRAME_IN_MAIN = 2,       /* main, or a frame below it */
    FRAME_IN_PARALLEL = 4,   /* in a parallel region or a thread pool */
    FRAME_IN_HELPER = 8,     /* in a launcher such as mpirun, or a runtime's background thread */
    FRAME_ROOTED = 16,       /* its stack reaches main, a thread's start or a parallel region */
    FRAME_IN_RUNTIME = 32,   /* in a runtime that may call the program back */
    FRAME_COLLAPSED = 64,    /* at or below a frame that matches `collapsed` */
    FRAME_TRUNCATED = 128,   /* frames are missing from its stack */
    FRAME_IN_START_UP = 256, /* in the start-up or shut-down of a runtime */
    FRAME_HAS_NAMELESS_OWNER = 512,  /* its owner has no symbol */
    FRAME_CALLED_BY_OWN_CODE = 1024, /* its direct caller is the user's, ignoring recursion */
    FRAME_IN_LOCK = 2048,            /* in a routine that takes or releases a lock */
};

/* A zeroed class stands for the parent of the root frames. The struct has no padding, so it can be
 * hashed and compared as bytes. */
struct frame_class {
    uint32_t activity;
    /* The procedure that decided the activity. In compute, it is the library routine that the
     * user's code called, or NO_PROCEDURE. */
    uint32_t routine;
    uint32_t owner;    /* the innermost user procedure that is not hidden or collapsed away */
    uint32_t caller;   /* the nearest user procedure with a symbol above the owner */
    struct place site; /* the line at which the owner made the call */
    uint32_t flags;    /* FRAME_... bits */
};

struct classifier *classifier_new(const struct profile *profile,
                                  const struct classifier_rules *rules);
void classifier_free(struct classifier *classifier);

/* Returns the class of a frame that is called at `site` by a frame of class `above`. */
struct frame_class classifier_step(struct classifier *classifier, struct frame_class above,
                                   uint32_t procedure, enum kind kind, struct place site);

/* Whether users rarely want to see the frame: start-up, the kernel, or inlined library code. */
bool classifier_is_system_frame(struct classifier *classifier, uint32_t procedure, enum kind kind);
/* Whether the procedure is a profiler's label, such as "<system time>", or has an `activity_hint`
 * from its loader. */
bool classifier_is_placeholder(struct classifier *classifier, uint32_t procedure);
/* Whether the procedure looks like the user's, without regard to its callers. */
bool classifier_may_be_own(struct classifier *classifier, uint32_t procedure);
bool classifier_is_system_file(struct classifier *classifier, name_id file);

/* Activities are numbered from 0: first the built-in ones, and then those of the user's rules. */
size_t classifier_count_activities(const struct classifier *classifier);
const char *classifier_activity_name(const struct classifier *classifier, uint32_t activity);
