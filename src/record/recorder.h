/* Records some processes and their descendants into a log. The recorder injects no code into them,
 * sends them no signal and never stops them. */
#pragma once

#include "base/error.h"

#include <sys/resource.h>
#include <sys/types.h>

enum { DEFAULT_SAMPLE_RATE = 100, MAX_SAMPLE_RATE = 2000 };

struct recorder_settings {
    uint32_t rate;      /* initial samples per second and thread; 0 for the default */
    bool is_shown_live; /* the rate falls as a run goes on; this stops it at 10 a second */
};

struct recorder;

/* Returns NULL if the kernel forbids sampling, or if this build or machine cannot record. */
struct recorder *recorder_open(struct recorder_settings settings, struct error *error);
/* Starts the log. The caller closes the file. All logs of one job get the same `job` name. */
bool recorder_start(struct recorder *recorder, int file, const char *job, struct error *error);

/* Watches a process and its descendants. With `is_new`, the time that they have already spent
 * running or waiting for a core counts too. Otherwise their time counts from now. */
void recorder_add(struct recorder *recorder, pid_t process, bool is_new);

/* Examines the threads once. Returns the nanoseconds until the next step, or 0 if no thread is
 * left. */
int64_t recorder_step(struct recorder *recorder);
/* Returns once the log holds all that has been recorded. */
void recorder_write_now(struct recorder *recorder);
/* The nanoseconds since the start of the log. */
int64_t recorder_elapsed(const struct recorder *recorder);

/* Ends the log and frees the recorder. `is_unfinished` says that the job was killed or still runs.
 * `usage` is that of the command and all its children, or NULL. Returns the errno of the first
 * write that failed, or 0. */
int recorder_close(struct recorder *recorder, bool is_unfinished, const struct rusage *usage);
