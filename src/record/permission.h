/* What the kernel lets this user record. */
#pragma once

#include "base/error.h"
#include "record/ring.h"

/* Opens a ring on a thread, or on this one if it is 0, with the kernel's samples if those are
 * allowed. If it fails, the error names the setting that forbids it, and what still works. */
bool permission_open_ring(struct ring *ring, pid_t thread, struct ring_settings settings,
                          struct error *error);
