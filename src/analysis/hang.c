#include "analysis/hang.h"

#include "analysis/thresholds.h"
#include "base/index.h"
#include "classify/classifier.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

struct last_wait {
    struct stuck_group place;
    bool is_user_call, is_found;
    int64_t since, until;
};

/* Goes back from the thread's last moment for as long as it waits in one call. Skips spans with no
 * full stack (in the kernel, or waiting for a CPU), which do not show where the thread is. */
static struct last_wait find_last_wait(const struct attribution *table, const span_list *spans)
{
    struct last_wait wait = {.until = spans->count ? array_last(spans).when.to : 0};
    wait.since = wait.until;
    for (size_t at = spans->count; at--;) {
        const struct span *span = &spans->items[at];
        const struct cost_item *item = item_at(table, span->item);
        if (item->activity == ACTIVITY_COMPUTE && item->is_user_code &&
            !classifier_is_placeholder(table->ledger->classifier,
                                       table->ledger->charges.items[span->charge].procedure))
            break;
        if (span->charge != NO_ID && item->activity != ACTIVITY_COMPUTE &&
            item->activity != ACTIVITY_CORE_WAIT) {
            struct stuck_group here = {
                item->procedure, item->routine,
                .site = table->ledger->charges.items[span->charge].frame_class.site};
            if (item->is_user_code && wait.is_user_call &&
                memcmp(&here, &wait.place, offsetof(struct stuck_group, threads)) != 0)
                break;
            wait.place = item->is_user_code || !wait.is_found ? here : wait.place;
            wait.is_user_call |= item->is_user_code;
            wait.is_found = true;
        }
        wait.since = wait.is_found ? span->when.from : wait.since;
    }
    return wait;
}

static int by_size(const void *left, const void *right)
{
    const id_list *a = &((const struct stuck_group *)left)->threads;
    const id_list *b = &((const struct stuck_group *)right)->threads;
    return a->count != b->count ? COMPARE(a->count, b->count) : COMPARE(a->items[0], b->items[0]);
}

struct hang hang_find(const struct attribution *table)
{
    const struct profile *profile = table->run->loaded;
    struct hang hang = {0};
    if (!profile->is_unfinished || !table->lifetimes || table->is_cpu_time ||
        table->run->selected.count)
        return hang;
    int64_t end = 0;
    struct map processes = {0};
    for (uint32_t worker = 0; worker < table->worker_count; worker++) {
        end = table->lifetimes[worker].to > end ? table->lifetimes[worker].to : end;
        map_put(&processes,
                (uint64_t)profile_thread(profile, thread_of_worker(table, worker)).process, 0);
    }
    /* A short recording shows a hang if nothing moved during nearly all of it. */
    double min_seconds = fmax(HANG_SECONDS * SUBSTANTIAL,
                              fmin(HANG_SECONDS, NEARLY_ALL * table->run_length.elapsed));
    double seconds = INFINITY;
    struct index index = {0};
    span_list spans = {0};
    for (uint32_t thread = 0; thread < profile->threads.count && seconds >= min_seconds; thread++) {
        read_spans(table, thread, &spans);
        struct last_wait wait = find_last_wait(table, &spans);
        /* A thread that is stuck from its start was classed as a helper, but counts here. */
        uint64_t process = (uint64_t)profile_thread(profile, thread).process;
        bool is_worker = table->lanes.of_thread[thread] != NO_ID ||
                         (wait.is_user_call && map_get(&processes, process) != NO_ID);
        bool has_exited = time_in_seconds(end - wait.until) > min_seconds;
        if (!is_worker || has_exited)
            continue;
        seconds = fmin(seconds, time_in_seconds(wait.until - wait.since));
        uint32_t group = index_intern(&index, &hang.groups, &wait.place, threads);
        array_push(&hang.groups.items[group].threads, thread);
    }
    array_free(&spans);
    index_free(&index);
    map_free(&processes);
    array_sort(&hang.groups, by_size);
    if (seconds >= min_seconds && hang.groups.count)
        hang.seconds = seconds;
    else
        hang_free(&hang);
    return hang;
}

void hang_free(struct hang *hang)
{
    array_each (group, &hang->groups)
        array_free(&group->threads);
    array_free(&hang->groups);
}
