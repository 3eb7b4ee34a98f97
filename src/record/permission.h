/* What the kernel lets this user record. */
#pragma once

#include "base/error.h"
#include "record/ring.h"

/* Tests whether recording is possible, by opening a ring of the smallest size on the calling
 * thread. The ring's settings then tell whether kernel code may be sampled too. On failure, the
 * error says what is missing or which setting forbids recording. */
bool permission_open_ring(struct ring *ring, struct ring_settings settings, struct error *error);

/* Fails unless the process exists and this user may inspect it. */
bool permission_check_process(pid_t process, struct error *error);
