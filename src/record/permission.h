/* What the kernel lets this user record. */
#pragma once

#include "base/error.h"
#include "record/ring.h"

/* Opens a ring buffer on the calling thread, and samples kernel code too if that is allowed. On
 * failure, the error names the setting that forbids it and says what still works. */
bool permission_open_ring(struct ring *ring, struct ring_settings settings, struct error *error);

/* Fails unless the process exists and this user may inspect it. */
bool permission_check_process(pid_t process, struct error *error);
