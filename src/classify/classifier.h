/* What a frame is doing and for whom, from what it is and from where it stands on its stack.
 *
 *   main > exchange > MPI_Send > memcpy     communication, by MPI_Send, for exchange
 *   main > GOMP_parallel > gomp_barrier     threading, by GOMP_parallel, for main
 *   main > GOMP_parallel > solve > exp      compute, by exp, for solve: the runtime called back
 */
#pragma once

#include "model/profile.h"

/* The user's options, which override the classifier's guesses. */
struct classifier_rules {
    text_list activities; /* NAME=REGEX */
    const char *own_code; /* a pattern; NULL or "" for the guess */
    text_list hidden;     /* patterns of frames that are never named as an owner */
    text_list collapsed;  /* patterns of frames whose callees are never named as an owner */
};

enum {
    FRAME_IN_OWN_CODE = 1, /* the frame itself is the user's */
    FRAME_IN_MAIN = 2,
    FRAME_IN_TEAM = 4,
    FRAME_IN_HELPER = 8,   /* in a launcher, or in a runtime's own background thread */
    FRAME_ROOTED = 16,     /* its stack is complete */
    FRAME_IN_RUNTIME = 32, /* in a runtime that may call the program back */
    FRAME_COLLAPSED = 64,
    FRAME_CUT_OFF = 128,            /* its stack lacks callers, or a parallel region's frame */
    FRAME_IN_START_UP = 256,        /* in the start-up or shut-down of a runtime */
    FRAME_HAS_NAMELESS_OWNER = 512, /* its owner has no symbol */
    FRAME_BELOW_OWN_CODE = 1024,    /* the frame that called it is the user's */
    FRAME_IN_LOCK = 2048,
};

/* A zeroed class stands for the parent of the root frames. The struct has no padding. */
struct frame_class {
    uint32_t activity;
    uint32_t
        routine;     /* the frame that gave the activity; in compute, the library that was called */
    uint32_t owner;  /* the nearest frame of the user's */
    uint32_t caller; /* the next named frame of the user's above the owner */
    struct place site; /* the line at which the owner made the call */
    uint32_t marks;
};

struct classifier *classifier_new(const struct profile *profile,
                                  const struct classifier_rules *rules);
void classifier_free(struct classifier *classifier);

/* Returns the class of a frame that is called at `site` by a frame of class `above`. */
struct frame_class classifier_step(struct classifier *classifier, struct frame_class above,
                                   uint32_t procedure, enum kind kind, struct place site);

/* Whether users rarely want to see the frame: start-up, the kernel, or inlined library code. */
bool classifier_is_scaffolding(struct classifier *classifier, uint32_t procedure, enum kind kind);
/* Whether the procedure is not code but a profiler's label, such as "<system time>". */
bool classifier_is_placeholder(struct classifier *classifier, uint32_t procedure);
/* Whether the procedure looks like the user's, without regard to its callers. */
bool classifier_may_be_own(struct classifier *classifier, uint32_t procedure);
bool classifier_is_system_file(struct classifier *classifier, name_id file);

size_t classifier_count_activities(const struct classifier *classifier);
const char *classifier_activity_name(const struct classifier *classifier, uint32_t activity);
