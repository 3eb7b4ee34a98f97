#include "load/otf2/trace_metrics.h"

#include "base/array.h"
#include "base/memory.h"
#include "load/otf2/definitions.h"
#include "load/otf2/mpi_waits.h"
#include "load/slices/slice_tree.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <stdlib.h>
#include <string.h>

static void add_waits(struct otf2_trace *trace, const char *input_name)
{
    bool are_reliable = mpi_waits_pair(&trace->waits);
    if (trace->waits.skew)
        profile_warn(trace->definitions.profile,
                     "%s: the ranks' clocks disagree by at least %.3g s, since messages arrive "
                     "before they are sent%s",
                     input_name, time_in_seconds(trace->waits.skew),
                     are_reliable ? "" : "; late senders and waits at collectives are left out");
    trace->definitions.profile->times.clocks_disagree = !are_reliable;
    if (are_reliable)
        mpi_waits_store(&trace->waits, &trace->tree.merger.times, OTF2_FIRST_WAIT);
    else
        memset(trace->has_metric + OTF2_FIRST_WAIT, 0, WAIT_KIND_COUNT * sizeof *trace->has_metric);
    mpi_waits_free(&trace->waits);
}

/* Returns NULL for an empty string, and for "#", the unit of a plain count. */
static const char *text_or_null(const struct otf2_definitions *definitions, OTF2_StringRef id)
{
    const char *text = otf2_string(definitions, id);
    return *text && strcmp(text, "#") != 0 ? profile_sprintf(definitions->profile, "%s", text)
                                           : NULL;
}

static struct metric make_metric(const struct otf2_definitions *definitions, size_t number)
{
    static const struct metric mpi_metrics[OTF2_FIRST_COUNTER] = {
        [OTF2_FIRST_WAIT +
         WAIT_LATE_SENDER] = {"late sender", "seconds",
                              .description = "how long a receive waited for its send to begin"},
        [OTF2_FIRST_WAIT +
            WAIT_AT_COLLECTIVE] = {"wait at collective", "seconds",
                                   .description =
                                       "how long a collective waited for another rank to enter it"},
        [OTF2_BYTES_SENT] = {"bytes_sent", "bytes", .description = "in messages and collectives"},
        [OTF2_BYTES_RECEIVED] = {"bytes_received", "bytes",
                                 .description = "in messages and collectives"},
    };
    if (number < OTF2_FIRST_COUNTER)
        return mpi_metrics[number];
    const struct otf2_counter *counter =
        &definitions->counters.all.items[number - OTF2_FIRST_COUNTER];
    const char *name = text_or_null(definitions, counter->name);
    return (struct metric){name ? name : "counter", text_or_null(definitions, counter->unit),
                           .description = text_or_null(definitions, counter->description)};
}

void otf2_add_metrics(struct otf2_trace *trace, const char *input_name)
{
    struct profile *profile = trace->definitions.profile;
    struct times *times = &profile->times;
    add_waits(trace, input_name);
    slice_tree_add_metrics(&trace->tree);
    size_t count = OTF2_FIRST_COUNTER + trace->definitions.counters.all.count;
    uint16_t *final_numbers = allocate(count, sizeof *final_numbers);
    final_numbers[SLICE_GPU_TIME] = SLICE_GPU_TIME;
    for (size_t number = OTF2_FIRST_WAIT; number < count; number++) {
        if (!trace->has_metric[number])
            continue;
        final_numbers[number] =
            (uint16_t)profile_add_metric(profile, make_metric(&trace->definitions, number));
        if (number >= OTF2_BYTES_SENT && !times->first_count_metric)
            times->first_count_metric = final_numbers[number];
        if (number >= OTF2_FIRST_COUNTER && !times->first_untimed_metric)
            times->first_untimed_metric = final_numbers[number];
    }
    array_each (records, &trace->tree.merger.times.threads)
        array_each (record, records)
            record->metric = final_numbers[record->metric];
    free(final_numbers);
}
