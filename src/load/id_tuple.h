/* HPCToolkit names a thread by a tuple of kinds and numbers: NODE 1 RANK 3 THREAD 0. */
#pragma once

#include "model/profile.h"

/* Adds what one of the tuple's members says about the thread. */
void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number);
