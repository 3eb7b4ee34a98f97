/* The times at which a tree's costs arose. They are nanoseconds since the start of the run,
 * whichever threads are selected. Traces that have an index are read from disk on demand, and other
 * formats keep a time_store. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/progress.h"
#include "model/time/range.h"

/* What a schedule_record says about a thread: which CPU it ran on, or why it was not running. */
enum schedule_kind {
    SCHEDULE_CPU,          /* from `when.from` on, its samples were taken on the CPU `number` */
    SCHEDULE_READY,        /* it could have run, but had no core */
    SCHEDULE_ASLEEP,       /* it had given up its core */
    SCHEDULE_WAITS_FOR,    /* it waited for the thread `number`, as a trace's messages show */
    SCHEDULE_NOT_RECORDED, /* the profiler was off, as between PyTorch's cycles */
};

struct schedule_record {
    struct time_range when;
    enum schedule_kind kind;
    uint32_t number; /* a CPU or a thread, for the kinds that name one */
};

/* One thread's records. Those of one kind are in the order of time. */
typedef ARRAY(struct schedule_record) schedule_list;

/* A span of time that a thread spent in one slot. TOTAL_SLOT means that the thread was idle. */
struct time_span {
    struct time_range when;
    uint32_t slot;
};

/* The costs that arose directly at each slot. A slot has one amount for each *channel*: the calls,
 * and then each metric that has times. Amounts are whole numbers, so ranges add up exactly. */
struct own_costs {
    double *amounts; /* `width` for each slot */
    size_t width;    /* the number of channels */
    /* The positions of the amounts that have become nonzero since this list was last emptied. */
    ARRAY(size_t) touched;
};

/* The channels of struct own_costs. */
enum { CHANNEL_CALLS, CHANNEL_FIRST_METRIC };

static inline void own_costs_add(struct own_costs *costs, uint32_t slot, uint32_t channel,
                                 int64_t amount)
{
    size_t at = slot * costs->width + channel;
    if (amount <= 0)
        return;
    if (costs->amounts[at] == 0)
        array_push(&costs->touched, at);
    costs->amounts[at] += (double)amount;
}

struct time_extent {
    int64_t length;   /* from the first moment to the last */
    uint64_t dropped; /* how many records were found to refer to no scope */
};

struct time_reader {
    /* Must be called before the functions below. add_costs needs a `thorough` scan, which reads the
     * whole of a large trace once. Drawing needs no thorough scan, since it assumes that the
     * records of CPU threads are sorted. */
    bool (*scan)(void *state, bool thorough, struct time_extent *extent,
                 const struct progress *progress, struct error *error);

    /* Adds to `costs` what the thread spent in the range. */
    bool (*add_costs)(void *state, uint32_t thread, struct time_range range,
                      struct own_costs *costs, struct error *error);

    /* A thread's spans are sorted and do not overlap, but may leave gaps. span_at can read only the
     * thread for which count_spans was called last. count_spans returns 0 on failure. */
    size_t (*count_spans)(void *state, uint32_t thread, struct error *error);
    struct time_span (*span_at)(void *state, uint32_t thread, size_t position);

    void (*close)(void *state);
};

struct times {
    const struct time_reader *reader; /* NULL if the profile has no times */
    void *state;
    uint64_t record_count;          /* of all threads */
    const schedule_list *schedules; /* by thread, or NULL; the state owns them */

    bool are_samples;  /* the records are samples in their metric's unit, not durations */
    bool counts_calls; /* the records count the calls of every procedure */
    /* A trace of calls may also have metrics that are counts, such as samples or bytes. They come
     * last, and their amounts are plain values and not nanoseconds. */
    uint32_t first_count_metric; /* the first such metric, or 0 if there is none */
    /* This and later metrics are known only for the whole run; 0 if there are none. */
    uint32_t first_untimed_metric;
    /* The trace is a separate metric, "trace time", and the profile's own metrics have no times.
     * The tree then has lines without any value, because the trace may refer to them. */
    bool is_separate_metric;
    bool clocks_disagree; /* the ranks' clocks differ too much to compare their moments */
    const char *caveat;   /* a warning to print with any range of time, or NULL */
};
