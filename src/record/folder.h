/* The folder of a recording, into which each of a job's recorders writes a log of its own. */
#pragma once

#include "base/error.h"
#include "record/launcher.h"

struct recording_folder {
    char *path;
    char *job;                  /* with which the names of its logs start */
    struct placement placement; /* of this process, if a launcher has started it as a rank */
    char *log_path;
    int log;
};

/* Creates this process's log in the folder that is asked for or, if that is NULL, in a new one that
 * is named after the program. It never joins another job's recording. Close it even on failure. */
bool folder_open(struct recording_folder *folder, const char *asked, const char *program,
                 struct error *error);
void folder_close(struct recording_folder *folder);
/* Removes this log, and the folder if it is then empty. */
void folder_discard(const struct recording_folder *folder);

/* Whether this process speaks for the job: it is rank 0, or alone. */
bool folder_is_first(const struct recording_folder *folder);
/* Waits a few seconds at most until all ranks have ended their logs. */
void folder_await_ranks(const struct recording_folder *folder);
