/* The process that the user starts with --run. It stands in for the program: signals that are sent
 * to it reach the program, and it ends as the program does.
 *
 * Its child is the recorder, whose child is the program, since Yama lets a process read the memory
 * of its descendants alone. When the recorder ends or dies, the wrapper inherits the program. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

enum { EXIT_NOT_RECORDED = 125, EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

/* The recorder's end of its connection to the wrapper. */
struct wrapper {
    int socket;
    pthread_t answerer;
    bool has_answerer;
    bool was_told_to_end; /* by a signal such as SIGINT or SIGTERM */
    sigset_t usual_mask;
    struct sigaction usual_child_action;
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
