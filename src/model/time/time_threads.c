#include "model/time/time_threads.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/threads/few_threads.h"
#include "model/values.h"

#include <stdlib.h>

/* A thread's exclusive costs are stored as prefix sums in the order of their slots. A subtree is a
 * range of slots, so its cost is the difference of two sums. */
struct prefix_sum {
    uint32_t slot;
    double sum;
} __attribute__((packed));

typedef ARRAY(struct prefix_sum) prefix_sum_list;

/* One thread's exclusive cost at one slot. */
struct thread_cost {
    uint32_t slot, thread;
    double amount;
};

/* The costs of all threads in one channel. `order` groups them by slot. Both stay empty if
 * index_by_slot finds the costs too dense. */
struct costs_by_slot {
    ARRAY(struct thread_cost) all;
    struct buckets order;
    bool index_was_tried;
};

/* Where the threads' values of a cell are added. `sums` is indexed by thread, or by the position in
 * `few` if that is not NULL. */
struct destination {
    double *sums;
    struct few_threads *few;
    bool overflows; /* the threads did not fit into `few`, or could not be found quickly */
};

struct time_threads {
    struct time_query query;
    const struct threads *others;
    const struct progress *const *progress;
    size_t width;                  /* the number of channels; see struct own_costs */
    prefix_sum_list *sums;         /* `width` for each thread; made by the first add_per_thread */
    uint32_t summed_threads;       /* how many threads have their sums */
    struct costs_by_slot *by_slot; /* by channel; each is made when it is first read */
};

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct time_threads *threads = state;
    struct own_costs costs = own_costs_new(threads->query.profile);
    time_costs_add(&threads->query, thread, thread + 1, &costs, NULL, error);
    time_values_put(&threads->query, &costs, values);

    const struct threads *others = threads->others;
    struct values other_values = {0};
    if (others && others->reader->read_thread(others->state, thread, &other_values, error))
        values_add(values, &other_values);
    values_free(&other_values);
    return !failed(error);
}

static int by_position(const void *left, const void *right)
{
    return COMPARE(*(const size_t *)left, *(const size_t *)right);
}

/* Sorts costs->touched. If it is long, scanning all amounts is faster than sorting. */
static void sort_touched(struct own_costs *costs, size_t slots)
{
    enum { SORT_STEPS_PER_ITEM = 64 };
    size_t all = slots * costs->width;
    if (costs->touched.count < all / SORT_STEPS_PER_ITEM) {
        array_sort(&costs->touched, by_position);
        return;
    }
    for (size_t at = 0, found = 0; found < costs->touched.count; at++)
        if (costs->amounts[at] != 0)
            costs->touched.items[found++] = at;
}

/* Appends the costs to the prefix sums, and resets them to zero. */
static void move_to_sums(struct own_costs *costs, prefix_sum_list *by_channel)
{
    array_each (at, &costs->touched) {
        prefix_sum_list *sums = &by_channel[*at % costs->width];
        double before = sums->count ? array_last(sums).sum : 0;
        array_push(sums, (struct prefix_sum){(uint32_t)(*at / costs->width),
                                             before + costs->amounts[*at]});
        costs->amounts[*at] = 0;
    }
}

static bool build_prefix_sums(struct time_threads *threads, struct error *error)
{
    const struct profile *profile = threads->query.profile;
    uint32_t count = profile->threads.count;
    if (threads->summed_threads == count)
        return true;
    struct own_costs costs = own_costs_new(profile);
    threads->width = costs.width;
    if (!threads->sums)
        threads->sums = allocate(count * costs.width, sizeof *threads->sums);
    for (uint32_t thread = threads->summed_threads;
         thread < count &&
         progress_report(*threads->progress, "reading times", (double)thread / count, error) &&
         time_costs_add(&threads->query, thread, thread + 1, &costs, NULL, error);
         thread = ++threads->summed_threads) {
        sort_touched(&costs, profile->tree.count);
        move_to_sums(&costs, &threads->sums[thread * costs.width]);
    }
    own_costs_free(&costs);
    return !failed(error);
}

static double sum_before(const prefix_sum_list *sums, uint32_t slot)
{
    size_t low = 0;
    for (size_t high = sums->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sums->items[middle].slot < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? sums->items[low - 1].sum : 0;
}

/* Indexes the costs of all threads by slot. It does nothing if the threads have costs at many of
 * the slots, since searching each thread's sums is then just as fast. */
static void index_by_slot(const struct time_threads *threads, size_t channel,
                          struct costs_by_slot *costs)
{
    enum { MIN_CELLS_PER_COST = 32 };
    size_t slots = threads->query.profile->tree.count;
    size_t count = 0;
    for (uint32_t thread = 0; thread < threads->summed_threads; thread++)
        count += threads->sums[thread * threads->width + channel].count;
    if (count * MIN_CELLS_PER_COST > slots * threads->summed_threads)
        return;
    for (uint32_t thread = 0; thread < threads->summed_threads; thread++) {
        double before = 0;
        array_each (each, &threads->sums[thread * threads->width + channel]) {
            array_push(&costs->all, (struct thread_cost){each->slot, thread, each->sum - before});
            before = each->sum;
        }
    }
    costs->order = buckets_by(&costs->all, slot, slots);
}

static void add_amount(const struct time_threads *threads, size_t channel, uint32_t thread,
                       double amount, struct destination *to)
{
    double value = time_amount_to_value(&threads->query.profile->times, channel, amount);
    if (to->few)
        to->overflows |= !few_threads_add(to->few, to->sums, thread, value);
    else
        to->sums[thread] += value;
}

/* Adds each thread's cost in the slots from `first` up to `end`. */
static void add_slots(struct time_threads *threads, size_t channel, uint32_t first, uint32_t end,
                      struct destination *to)
{
    if (!threads->by_slot)
        threads->by_slot = allocate(threads->width, sizeof *threads->by_slot);
    struct costs_by_slot *costs = &threads->by_slot[channel];
    if (!costs->index_was_tried)
        index_by_slot(threads, channel, costs);
    costs->index_was_tried = true;

    /* The index is faster than searching each thread only if the range has few costs. */
    const uint32_t *starts = costs->order.first;
    if (starts && starts[end] - starts[first] <= threads->summed_threads) {
        for (uint32_t at = starts[first]; at < starts[end] && !to->overflows; at++) {
            const struct thread_cost *cost = &costs->all.items[costs->order.ids[at]];
            add_amount(threads, channel, cost->thread, cost->amount, to);
        }
        return;
    }
    /* Visiting every thread is what `few` is meant to avoid, so such a request fails here. */
    to->overflows |= to->few != NULL;
    for (uint32_t thread = 0; !to->few && first < end && thread < threads->summed_threads;
         thread++) {
        const prefix_sum_list *sums = &threads->sums[thread * threads->width + channel];
        add_amount(threads, channel, thread, sum_before(sums, end) - sum_before(sums, first), to);
    }
}

/* A scope's exclusive cost is its subtree without the frames that it calls, and without a loop's
 * inner loops. */
static void add_exclusive(struct time_threads *threads, size_t channel, uint32_t slot,
                          struct destination *to)
{
    const struct scope *scopes = threads->query.profile->tree.items;
    uint32_t first = slot;
    for (uint32_t at = slot + 1; at < scopes[slot].end;) {
        bool is_inner_loop = scopes[slot].kind == KIND_LOOP && scopes[at].kind == KIND_LOOP &&
                             scopes[at].parent == slot;
        if (kind_is_frame(scopes[at].kind) || is_inner_loop) {
            add_slots(threads, channel, first, at, to);
            first = at = scopes[at].end;
        } else {
            at++;
        }
    }
    add_slots(threads, channel, first, scopes[slot].end, to);
}

static void add_cell(struct time_threads *threads, uint32_t slot, uint32_t column,
                     struct destination *to)
{
    const struct time_query *query = &threads->query;
    if (column == CALLS_COLUMN) {
        add_slots(threads, CHANNEL_CALLS, slot, slot + 1, to);
        return;
    }
    size_t channel = CHANNEL_FIRST_METRIC + column_metric(column) - query->first_metric;
    if (column_side(column) == INCLUSIVE)
        add_slots(threads, channel, slot, query->profile->tree.items[slot].end, to);
    else if (slot != TOTAL_SLOT)
        add_exclusive(threads, channel, slot, to);
}

static bool belongs_to_others(const struct time_threads *threads, uint32_t column)
{
    return threads->others && column < column_count(threads->query.first_metric);
}

static bool add_per_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error)
{
    struct time_threads *threads = state;
    if (belongs_to_others(threads, column))
        return threads->others->reader->add_per_thread(threads->others->state, slot, column, sums,
                                                       error);
    if (column == CALLS_COLUMN && !threads->query.profile->times.counts_calls)
        return true;
    if (!build_prefix_sums(threads, error))
        return false;
    add_cell(threads, slot, column, &(struct destination){.sums = sums});
    return true;
}

static bool add_per_thread_few(void *state, uint32_t slot, uint32_t column, struct few_threads *few,
                               double *sums)
{
    struct time_threads *threads = state;
    const struct threads *others = threads->others;
    if (belongs_to_others(threads, column))
        return others->add_per_thread_few &&
               others->add_per_thread_few(others->state, slot, column, few, sums);
    if (column == CALLS_COLUMN && !threads->query.profile->times.counts_calls)
        return true;
    if (threads->summed_threads < threads->query.profile->threads.count)
        return false;
    struct destination to = {sums, few, false};
    add_cell(threads, slot, column, &to);
    return !to.overflows;
}

static void close_threads(void *state)
{
    struct time_threads *threads = state;
    for (size_t at = 0; at < threads->summed_threads * threads->width; at++)
        array_free(&threads->sums[at]);
    for (size_t at = 0; threads->by_slot && at < threads->width; at++) {
        array_free(&threads->by_slot[at].all);
        buckets_free(&threads->by_slot[at].order);
    }
    free(threads->by_slot);
    free(threads->sums);
    free(threads);
}

static const struct thread_reader reader = {read_thread, add_per_thread, NULL, close_threads};

struct threads time_threads_open(struct time_query query, const struct threads *others,
                                 const struct progress *const *progress)
{
    struct time_threads *threads = allocate(1, sizeof *threads);
    *threads = (struct time_threads){query, others, .progress = progress};
    return (struct threads){query.profile->threads.count, &reader, .state = threads,
                            .add_per_thread_few = add_per_thread_few};
}

bool time_threads_fill(struct profile *profile, struct error *error)
{
    static const struct progress *const no_progress = NULL;
    struct time_query query = {profile, ALL_TIME, .with_untimed = true};
    struct own_costs costs = own_costs_new(profile);
    time_costs_add(&query, 0, profile->threads.count, &costs, NULL, error);
    time_values_put(&query, &costs, &profile->values);
    if (profile->threads.count > 1)
        profile->threads = time_threads_open(query, NULL, &no_progress);
    return !failed(error);
}
