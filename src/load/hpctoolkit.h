/* Code that HPCToolkit's XML and database formats share. */
#pragma once

#include "model/profile.h"

/* Sets the advice for a better recording, and the unit of the kernel's clock events, whose names
 * lack one. */
void hpctoolkit_describe(struct profile *profile);
/* HPCToolkit names a thread by a tuple of kinds and numbers, such as NODE 1 RANK 3 THREAD 0. This
 * records one member of that tuple in `thread`. */
void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number);
