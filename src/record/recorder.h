/* Records some processes and their descendants into a log. It puts nothing into them, sends them no
 * signal and never stops them. */
#pragma once

#include "base/error.h"

#include <sys/resource.h>
#include <sys/types.h>

enum { USUAL_RATE = 100, HIGHEST_RATE = 2000 };

struct recorder_settings {
    uint32_t rate;   /* samples for each second and thread at the start; 0 is the usual */
    bool stays_live; /* someone is watching, so the rate does not fall as far */
};

struct recorder;

/* NULL if the kernel forbids it. */
struct recorder *recorder_open(struct recorder_settings settings, struct error *error);
/* Starts the log, whose file stays the caller's. The logs of one job have the same job's name. */
bool recorder_start(struct recorder *recorder, int file, const char *job, struct error *error);

/* A process that has just been started counts from its start, and any other from now on. */
void recorder_add(struct recorder *recorder, pid_t process, bool is_new);

/* Looks at the threads once. Returns the nanoseconds until the next look, or 0 if none is left. */
int64_t recorder_step(struct recorder *recorder);
/* Returns once the log holds all that has been recorded. */
void recorder_write_now(struct recorder *recorder);
/* In nanoseconds. */
int64_t recorder_elapsed(const struct recorder *recorder);

/* Ends the log and frees the recorder. `usage` is that of the command and all its children, or
 * NULL. Returns the errno of the first write that failed, or 0. */
int recorder_close(struct recorder *recorder, bool is_unfinished, const struct rusage *usage);
