/* Code that HPCToolkit's XML and database formats share. */
#pragma once

#include "model/profile.h"

/* Marks the metrics as sampled, and sets the advice on how to record more. Also gives the unit
 * "ns" to kernel clock events such as cpu-clock, for which HPCToolkit states no unit. */
void hpctoolkit_annotate(struct profile *profile);
/* HPCToolkit names a thread by a tuple of kinds and numbers, such as NODE 1 RANK 3 THREAD 0. This
 * stores one pair, such as RANK 3, in `thread`. */
void id_tuple_apply(struct profile *profile, struct thread *thread, const char *kind,
                    uint64_t number);
