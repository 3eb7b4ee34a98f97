#include "model/time/spans.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/time/times.h"
#include "model/unit.h"

#include <stdlib.h>

static int by_end(const void *left, const void *right)
{
    const struct time_span *a = left;
    const struct time_span *b = right;
    return a->when.to != b->when.to ? COMPARE(a->when.to, b->when.to) : COMPARE(a->slot, b->slot);
}

static int by_start(const void *left, const void *right)
{
    const struct time_span *a = left;
    const struct time_span *b = right;
    return a->when.from != b->when.from ? COMPARE(a->when.from, b->when.from) : by_end(a, b);
}

static void sort_if_needed(time_span_list *list, int (*compare)(const void *, const void *))
{
    size_t ordered = 1;
    while (ordered < list->count && compare(&list->items[ordered - 1], &list->items[ordered]) <= 0)
        ordered++;
    if (ordered < list->count)
        array_sort(list, compare);
}

/* Cuts from each span what the spans before it cover, and drops those that become empty. */
static void trim_overlaps(time_span_list *list)
{
    size_t kept = 0;
    int64_t covered_to = 0;
    array_each (span, list) {
        if (span->when.from < covered_to)
            span->when.from = covered_to;
        if (span->when.from >= span->when.to)
            continue;
        covered_to = span->when.to;
        list->items[kept++] = *span;
    }
    list->count = kept;
    if (!kept)
        array_free(list);
}

time_span_list spans_from_records(const time_record_list *records)
{
    time_span_list list = {0};
    array_each (record, records)
        if (record->amount && (record->kind == TIME_SPAN || record->kind == TIME_CALL))
            array_push(&list, (struct time_span){{record->time, record->time + record->amount},
                                                 record->slot});
    sort_if_needed(&list, by_start);
    trim_overlaps(&list);
    return list;
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

/* Starts each span at the previous sample. After an unusually long gap, in which the thread
 * probably did not run, the span gets the median length instead. */
static void extend_to_previous_samples(time_span_list *list)
{
    if (list->count < 2)
        return;
    size_t gap_count = list->count - 1;
    int64_t *gaps = allocate(gap_count, sizeof *gaps);
    for (size_t at = 0; at < gap_count; at++)
        gaps[at] = list->items[at + 1].when.to - list->items[at].when.to;
    qsort(gaps, gap_count, sizeof *gaps, by_value);
    int64_t median = gaps[gap_count / 2];
    free(gaps);
    for (size_t at = 0; at <= gap_count; at++) {
        struct time_range *when = &list->items[at].when;
        int64_t gap = at ? when->to - list->items[at - 1].when.to : median;
        when->from = when->to - (gap / 2 <= median ? gap : median);
    }
}

/* Timers jitter, which leaves small gaps between samples. Closing the gaps lets consecutive samples
 * of one procedure be drawn as one span. */
static void close_gaps(time_span_list *list)
{
    for (size_t at = 1; at < list->count; at++) {
        struct time_range *when = &list->items[at].when;
        if (when->from - list->items[at - 1].when.to <= (when->to - when->from) / 2)
            when->from = list->items[at - 1].when.to;
    }
}

static bool is_in_nanoseconds(const struct metric *metric)
{
    struct unit unit = unit_parse(metric->unit);
    return unit.dimension == DIMENSION_TIME && unit.size == 1;
}

static uint32_t metric_to_draw(const struct profile *profile)
{
    for (uint32_t at = 0; at < profile->metrics.count; at++)
        if (is_in_nanoseconds(&profile->metrics.items[at]))
            return at;
    return profile->default_metric;
}

time_span_list spans_from_samples(const time_record_list *records, const struct profile *profile)
{
    uint32_t metric = metric_to_draw(profile);
    time_span_list list = {0};
    array_each (sample, records) {
        int64_t end = sample->time + (sample->kind == TIME_SAMPLE ? 0 : sample->amount);
        if (sample->metric == metric)
            array_push(&list, (struct time_span){{end - sample->amount, end}, sample->slot});
    }
    sort_if_needed(&list, by_end);
    if (is_in_nanoseconds(&profile->metrics.items[metric]))
        close_gaps(&list);
    else
        extend_to_previous_samples(&list);
    trim_overlaps(&list);
    return list;
}
