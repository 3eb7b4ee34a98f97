/* What the kernel lets this user record. */
#pragma once

#include "base/error.h"
#include "record/ring.h"

/* Opens a ring on this thread, with the kernel's samples if those are allowed. If it fails, the
 * error names the setting that forbids it, and what still works. */
bool permission_open_ring(struct ring *ring, struct ring_settings settings, struct error *error);

bool permission_check_process(pid_t process, struct error *error);
