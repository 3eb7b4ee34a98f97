/* The wrapper is the process that the user starts with --run. It forwards signals to the recorded
 * program, and exits with the program's status.
 *
 * The wrapper's child is the recorder, and the recorder's child is the program, because Linux's
 * Yama security module lets a process read the memory of its descendants only. When the recorder
 * exits or dies, the program becomes a child of the wrapper. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

/* Exit statuses for a program that was not started, as in env(1). */
enum { EXIT_NOT_RECORDED = 125, EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

/* The recorder's end of its connection to the wrapper. */
struct wrapper {
    int socket;
    pthread_t reply_thread; /* tells the wrapper whether the recorder got a signal too */
    bool has_reply_thread;
    bool got_end_signal; /* the wrapper got SIGINT, SIGTERM, SIGHUP or SIGQUIT */
    /* The signal mask and the SIGCHLD action that proftree inherited. The program gets them too. */
    sigset_t original_mask;
    struct sigaction original_sigchld;
};

/* Forks the recorder, and returns true in it with all signals blocked. The parent becomes the
 * wrapper and never returns, unless the recorder cannot be started. If the recorder exits without
 * starting a program, the wrapper exits with EXIT_NOT_RECORDED. */
bool wrapper_fork(struct wrapper *wrapper, struct error *error);

/* Starts the program with the file descriptors and signal settings that proftree inherited. The
 * recorder keeps only standard error, which becomes its standard output too. Returns the program's
 * pid, or 0 if it cannot be run. */
pid_t wrapper_start_program(struct wrapper *wrapper, char *const *command, struct error *error);

/* Call this once the program has ended. From then on, signals act on the recorder as usual. */
void wrapper_release(struct wrapper *wrapper);
