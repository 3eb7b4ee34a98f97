/* Loads the profiles that the options name, and makes their study and first view. */
#pragma once

#include "ui/cli/options.h"

/* EXIT_REGRESSION means that the cost grew by more than --fail-above allows. */
enum exit_status { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_REGRESSION };

struct session {
    const struct options *options;
    profile_list profiles;         /* one for each run */
    const struct profile *profile; /* profiles.items[THIS_RUN] */
    struct request request;        /* options->request with defaults added; shares its lists */
    struct series series;          /* empty without --series */
    struct study *study;
    struct view *view; /* NULL once the browser has taken it */
};

/* Call session_close even after a failure. */
enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error);
void session_close(struct session *session);

/* Loads the files of `profile` again, after they have grown. Returns a new profile, or NULL. */
struct profile *session_load_again(const struct session *session, const struct progress *progress,
                                   struct error *error);
