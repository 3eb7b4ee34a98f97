/* Turns a thread's records into the spans that a timeline draws: sorted, and without overlaps. */
#pragma once

#include "base/array.h"
#include "model/profile.h"
#include "model/time/time_store.h"

typedef ARRAY(struct time_span) time_span_list;

/* Makes a span of each TIME_SPAN and TIME_CALL. Where records overlap, the one that began first is
 * kept whole. */
time_span_list spans_from_records(const time_record_list *records);

/* Makes a span of each record of the first metric whose unit is nanoseconds. A sample's span ends
 * at the sample and lasts for about its amount. Without such a metric, each sample of the default
 * metric extends back to the previous sample; if that gap is over twice the median gap, the median
 * is used. */
time_span_list spans_from_samples(const time_record_list *records, const struct profile *profile);
