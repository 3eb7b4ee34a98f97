/* From the options to the first view. */
#pragma once

#include "ui/cli/options.h"

enum exit_status { EXIT_DONE, EXIT_UNREADABLE, EXIT_USAGE, EXIT_WORSE };

struct session {
    const struct options *options;
    profile_list profiles;         /* by run */
    const struct profile *profile; /* the first of them */
    struct request request;        /* that of the options, whose lists it shares */
    struct series series;          /* empty without --series */
    struct study *study;
    struct view *view;
};

/* Close it even after a failure. */
enum exit_status session_open(struct session *session, const struct options *options,
                              struct error *error);
void session_close(struct session *session);

/* The first profile as its files are now, to replace it. NULL on failure. */
struct profile *session_load_again(const struct session *session, const struct progress *progress,
                                   struct error *error);
