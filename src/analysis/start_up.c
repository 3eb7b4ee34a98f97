#include "analysis/start_up.h"

#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "model/profile.h"
#include "model/time/times.h"

#include <math.h>
#include <stdlib.h>

/* Whether the stack lacks the library routine that the program called. Unwinding by frame pointers
 * can skip that frame and still reach the program's frames. */
static bool lacks_entry_frame(const struct attribution *table, const struct cost_item *item)
{
    const struct profile *profile = table->run->profile;
    if (item->activity == ACTIVITY_COMPUTE || item->in_parallel || item->is_start_up)
        return false;
    if (item->activity != ACTIVITY_COMMUNICATION)
        return !item->is_user_code;
    if (item->is_user_code && !table->run->loaded->follows_frame_pointers)
        return false;
    const struct procedure *routine =
        &profile->procedures.items[item->is_user_code ? item->routine : item->procedure];
    char *bare = words_bare_name(profile_text(profile, routine->name));
    bool lacks = !routine->activity_hint && !origin_is_communication_api(bare);
    free(bare);
    return lacks;
}

struct mpi_search {
    struct account *account;
    uint32_t worker;
    span_list spans;
    double work; /* the worker's total work, in nanoseconds */
};

static double duration(const struct span *span)
{
    return (double)(span->when.to - span->when.from);
}

static bool is_user_work(const struct cost_item *item)
{
    return item->is_user_code && item->activity == ACTIVITY_COMPUTE;
}

/* Finds the spans of the first period of communication, or of the last if `step` is -1. A little
 * work does not end it: that may be a stray sample, or code that a library runs as it loads. */
static void find_mpi_period(const struct mpi_search *search, ptrdiff_t step, ptrdiff_t *first,
                            ptrdiff_t *end)
{
    const struct attribution *table = search->account->table;
    ptrdiff_t count = (ptrdiff_t)search->spans.count;
    double two_samples = 2 * cost_to_ns(table, table->period);
    double communication = 0;
    double work = 0;
    *first = *end = step > 0 ? 0 : count - 1;
    for (ptrdiff_t at = *first; at >= 0 && at < count; at += step) {
        const struct span *span = &search->spans.items[at];
        if (item_at(table, span->item)->activity == ACTIVITY_COMMUNICATION) {
            communication += duration(span);
            *end = at + step;
        }
        work += is_user_work(item_at(table, span->item)) ? duration(span) : 0;
        if (work <= NEGLIGIBLE / 2 * search->work)
            continue;
        if (communication > two_samples)
            return;
        *first = *end = at + step;
        communication = work = 0;
    }
}

static void move_to_start_up(struct mpi_search *search, ptrdiff_t step)
{
    const struct attribution *table = search->account->table;
    ptrdiff_t first;
    ptrdiff_t end;
    find_mpi_period(search, step, &first, &end);
    /* MPI also does I/O and maps memory as it starts. Count that up to its communication time. */
    double allowance = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (ptrdiff_t at = first; at != end; at += step) {
            const struct span *span = &search->spans.items[at];
            const struct cost_item *item = item_at(table, span->item);
            bool communicates = item->activity == ACTIVITY_COMMUNICATION;
            if (communicates != (pass == 0))
                continue;
            double time = communicates ? duration(span) : fmin(allowance, duration(span));
            bool lacks_entry = lacks_entry_frame(table, item);
            allowance += communicates ? time : -time * lacks_entry;
            if (lacks_entry)
                account_move(search->account, search->worker, span->item, ITEM_START_UP,
                             ns_to_cost(table, time));
            if (!(lacks_entry || item->is_start_up) || at == first)
                continue;
            int64_t gap =
                step > 0 ? span->when.from - span[-1].when.to : span[1].when.from - span->when.to;
            account_move(search->account, search->worker, ITEM_UNRECORDED, ITEM_START_UP,
                         ns_to_cost(table, (double)gap));
        }
    }
}

void start_up_find(struct account *account)
{
    const struct attribution *table = account->table;
    struct time_range range = table->run->cut->range;
    if (!table->lifetimes || !(table->period > 0) ||
        !(table->activities.items[ACTIVITY_COMMUNICATION] > 0))
        return;
    struct mpi_search search = {.account = account};
    for (; search.worker < table->worker_count; search.worker++) {
        read_spans(table, thread_of_worker(table, search.worker), &search.spans);
        search.work = 0;
        array_each (span, &search.spans)
            search.work += is_user_work(item_at(table, span->item)) ? duration(span) : 0;
        /* If the selected time range cuts the worker's life, the cut is not its start or end. */
        if (search.work > 0 &&
            (range.from == 0 || table->lifetimes[search.worker].from > range.from))
            move_to_start_up(&search, 1);
        if (search.work > 0 && table->lifetimes[search.worker].to < range.to)
            move_to_start_up(&search, -1);
    }
    array_free(&search.spans);
}
