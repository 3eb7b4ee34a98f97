/* Finds each rank's host and program, which may be in the metadata of any of its threads. */
#pragma once

#include "load/tau/tau_run.h"

/* Takes one attribute of a thread's metadata. It remembers a host's name, and warns if the program
 * differs from an earlier one. `thread` is NO_ID if the thread is unknown. */
void tau_record_host_or_program(struct tau_run *run, uint32_t thread, const struct input *input,
                                const char *name, const char *value);

/* Returns the thread's host, or NULL if it is unknown. */
const char *tau_find_host(const struct tau_run *run, const struct tau_thread *thread);
