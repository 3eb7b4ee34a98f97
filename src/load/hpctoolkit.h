/* What both of HPCToolkit's formats share, since hpcrun measured for both. */
#pragma once

#include "model/profile.h"

/* Sets the remedies, and the unit of the kernel's clocks, whose names tell none. */
void hpctoolkit_describe(struct profile *profile);
/* HPCToolkit names a thread by a tuple of kinds and numbers, such as NODE 1 RANK 3 THREAD 0. This
 * records one member of that tuple in `thread`. */
void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number);
