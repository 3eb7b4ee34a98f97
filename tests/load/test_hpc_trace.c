#include "base/memory.h"
#include "load/hpc_trace.h"
#include "model/threads/thread.h"
#include "model/time/times.h"
#include "tests/support/ask.h"

#include <stdlib.h>

/* Returns the path of a file in which record n is at n + 1 ns, but the first two are swapped. */
static const char *write_unordered_records(size_t count)
{
    unsigned char *records = allocate(count, HPC_RECORD_BYTES);
    for (size_t at = 0; at < count; at++) {
        size_t time = at < 2 ? 2 - at : at + 1;
        for (size_t byte = 0; byte < 4; byte++)
            records[at * HPC_RECORD_BYTES + byte] = (unsigned char)(time >> 8 * byte);
    }
    const char *path = scratch_bytes("trace", records, count * HPC_RECORD_BYTES);
    free(records);
    return path;
}

Test(hpc_trace, a_gpu_stream_is_sorted_for_drawing_even_in_a_large_trace)
{
    enum { RECORDS = 2000001 };
    struct error error = {0};
    struct hpc_trace trace = {.order = ENDIAN_LITTLE, .ticks_per_second = NANOSECONDS_PER_SECOND};
    cr_assert(hpc_trace_map(&trace, write_unordered_records(RECORDS), &error));
    array_push(&trace.tracks, (struct hpc_track){.count = RECORDS, .stride = HPC_RECORD_BYTES});

    struct profile *profile = profile_new();
    struct thread stream = thread_unknown();
    stream.kind = THREAD_GPU_STREAM;
    profile_add_thread(profile, stream);
    hpc_trace_attach(&trace, profile);

    const struct times *times = &profile->times;
    struct time_extent extent;
    cr_assert(times->reader->scan(times->state, false, &extent, NULL, &error));
    cr_assert_eq(extent.length, RECORDS - 1);
    cr_assert_eq(times->reader->count_spans(times->state, 0, &error), RECORDS - 1);
    struct time_span first = times->reader->span_at(times->state, 0, 0);
    cr_assert(first.when.from == 0 && first.when.to == 1);
    profile_free(profile);
}
