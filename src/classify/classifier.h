/* What a frame is doing and for whom, from what it is and from where it stands on its stack.
 *
 *   main > exchange > MPI_Send > memcpy     communication, by MPI_Send, for exchange
 *   main > GOMP_parallel > gomp_barrier     threading, by GOMP_parallel, for main
 *   main > GOMP_parallel > solve > exp      compute, by exp, for solve: the runtime called back
 */
#pragma once

#include "model/profile.h"

/* What the user has said, in place of the guesses. */
struct classifier_rules {
    text_list activities; /* NAME=REGEX */
    const char *own_code; /* a pattern; NULL or "" for the guess */
    text_list hidden;     /* patterns of frames that are never named as an owner */
    text_list collapsed;  /* and of those below which no other is */
};

enum {
    FRAME_IN_OWN_CODE = 1, /* the frame itself is the user's */
    FRAME_IN_MAIN = 2,
    FRAME_IN_TEAM = 4,
    FRAME_IN_HELPER = 8,   /* in a launcher, or in a thread that a runtime has for itself */
    FRAME_ROOTED = 16,     /* its stack is whole */
    FRAME_IN_RUNTIME = 32, /* which may call the program back */
    FRAME_COLLAPSED = 64,
    FRAME_CUT_OFF = 128,     /* the profiler says that it lacks callers, or a region is missing */
    FRAME_IN_START_UP = 256, /* of a runtime, or in its shut-down */
    FRAME_HAS_NAMELESS_OWNER = 512, /* its owner has no symbol */
    FRAME_BELOW_OWN_CODE = 1024,    /* the frame that called it is the user's */
    FRAME_IN_LOCK = 2048,
};

/* A zeroed one stands above the roots. It has no padding. */
struct frame_class {
    uint32_t activity;
    uint32_t
        routine;     /* the frame that gave the activity; in compute, the library that was called */
    uint32_t owner;  /* the nearest frame of the user's */
    uint32_t caller; /* the next such frame above that, with a name */
    struct place site; /* where the owner's code was left */
    uint32_t marks;
};

struct classifier *classifier_new(const struct profile *profile,
                                  const struct classifier_rules *rules);
void classifier_free(struct classifier *classifier);

/* Of a frame that is called from `above` at a site. */
struct frame_class classifier_step(struct classifier *classifier, struct frame_class above,
                                   uint32_t procedure, enum kind kind, struct place site);

/* Whether a user would not miss it: start-up, the kernel, and code inlined from elsewhere. */
bool classifier_is_scaffolding(struct classifier *classifier, uint32_t procedure, enum kind kind);
/* Whether it is no code, but a profiler's word for something, such as "<system time>". */
bool classifier_is_placeholder(struct classifier *classifier, uint32_t procedure);
/* Whatever calls it. */
bool classifier_may_be_own(struct classifier *classifier, uint32_t procedure);
bool classifier_is_system_file(struct classifier *classifier, name_id file);

size_t classifier_count_activities(const struct classifier *classifier);
const char *classifier_activity_name(const struct classifier *classifier, uint32_t activity);
