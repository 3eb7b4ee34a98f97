/* Where each rank ran, and which program: the metadata of any of its threads may tell. */
#pragma once

#include "load/tau/tau_run.h"

/* Takes one attribute of a thread's metadata. The thread is NO_ID if it is unknown. */
void tau_note_metadata(struct tau_run *run, uint32_t thread, const struct input *input,
                       const char *name, const char *value);

/* NULL if it is unknown. */
const char *tau_host_of(const struct tau_run *run, const struct tau_thread *thread);
