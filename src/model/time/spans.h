/* One thread's records as they are drawn: in order, and without overlaps. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "model/time/time_store.h"

typedef ARRAY(struct time_span) time_span_list;

/* Where spans overlap, the one that began first is seen. */
time_span_list spans_of_records(const time_record_list *records);

/* A sample of a clock stands for its period before it. Without a clock, a sample of the first
 * metric reaches back to the one before it, but not over a gap of more than twice the usual. */
time_span_list spans_of_samples(const time_record_list *records, const struct profile *profile);
