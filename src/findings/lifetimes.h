/* Threads that a program starts and ends as it goes. Those that never meet share no work. */
#pragma once

#include "findings/inquiry.h"
#include "model/time/times.h"

/* A new list by lane. A main thread, one of a team and one without times live for ALL_TIME. */
struct time_range *lifetimes_of(const struct inquiry *inquiry);
/* For a good part of the shorter one: the edges of samples overlap by chance. */
bool lifetimes_meet(struct time_range a, struct time_range b);

/* Says so if some workers came only after others had gone, and returns whether it did. */
bool lifetimes_note(struct inquiry *inquiry, const struct time_range *lifetimes);
