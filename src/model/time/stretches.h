/* One thread's records as they are drawn: in order, and without overlaps. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "model/time/time_store.h"

typedef ARRAY(struct stretch) stretch_list;

/* Where spans overlap, the one that began first is seen. */
stretch_list stretches_of_spans(const time_record_list *records);

/* A sample of a clock stands for its period before it. Without a clock, a sample of the first
 * metric reaches back to the one before it, but not over a gap of more than twice the usual. */
stretch_list stretches_of_samples(const time_record_list *records, const struct profile *profile);
