/* What goes to communication, threading, files and allocation, beyond what is explained already. */
#pragma once

#include "findings/inquiry.h"

void overhead_find(struct inquiry *inquiry);

/* Who calls an activity most. Its text is a second sentence, or "", and it has no share yet. */
struct finding overhead_finding(struct inquiry *inquiry, enum finding_kind kind,
                                enum activity activity);

/* How much of an average worker's cost in the sieve the findings so far explain. That much is then
 * used up. */
double overhead_take_explained(struct inquiry *inquiry, struct sieve sieve, double mean);
