/* The folder of a recording, into which each of a job's recorders writes a log of its own. */
#pragma once

#include "base/error.h"
#include "record/launcher.h"

struct recording_folder {
    char *path;
    char *job_name;             /* the prefix of the logs' file names */
    struct placement placement; /* this process's rank, if a launcher started it */
    char *log_path;
    int log_fd; /* the file descriptor of this process's log, or -1 */
};

/* Creates this process's log in the folder `requested`. Fails if another job's logs are there. If
 * `requested` is NULL, the folder is named after the program and the job, with a number added if
 * that name is taken. Call folder_close even after a failure. */
bool folder_open(struct recording_folder *folder, const char *requested, const char *program,
                 struct error *error);
void folder_close(struct recording_folder *folder);
/* Removes this log. Unless the job has several ranks, it also removes the folder if that is then
 * empty. */
void folder_discard(const struct recording_folder *folder);

/* Whether this process prints the job's summary, because it is rank 0 or the only one. */
bool folder_is_first_rank(const struct recording_folder *folder);
/* For rank 0: waits a few seconds at most until the other ranks have ended their logs. It does not
 * wait if the number of ranks is unknown. */
void folder_await_ranks(const struct recording_folder *folder);
