/* --attach: finds the job to watch, asking the user if there are several, and starts to record
 * it. */
#pragma once

#include "record/attachment.h"
#include "ui/cli/options.h"
#include "ui/cli/session.h"

/* A zeroed struct is valid, and means that nothing is attached. */
struct attached {
    struct attachment *attachment; /* NULL if another recorder's log is followed */
    char *text; /* a string that the options point to, and that attach_close frees */
};

/* These validate the values of --attach (a list of pids, or NULL) and of --duration. */
bool attach_is_pid_list(const char *text);
bool attach_is_duration(const char *text);

/* Starts to record, or finds the job's running recording, and points the options at it. For a
 * report, waits until the recording has ended. Call attach_close even on failure. */
enum exit_status attach_open(struct attached *attached, struct options *options,
                             struct error *error);
/* Stops recording. Fails if the recording could not be written. */
bool attach_close(struct attached *attached, struct error *error);
