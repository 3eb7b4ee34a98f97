/* Loads the profiles that the options name, and makes their study and first view. */
#pragma once

#include "ui/cli/options.h"

enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_WORSE };

struct session {
    const struct options *options;
    profile_list profiles;         /* by run */
    const struct profile *profile; /* the first of them */
    struct request request;        /* a copy of the options' request, which shares its lists */
    struct series series;          /* empty without --series */
    struct study *study;
    struct view *view;
};

/* Call session_close even after a failure. */
enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error);
void session_close(struct session *session);

/* Loads the first profile's files again, after they have grown. NULL on failure. */
struct profile *session_load_again(const struct session *session, const struct progress *progress,
                                   struct error *error);
