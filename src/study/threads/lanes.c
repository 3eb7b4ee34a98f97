#include "study/threads/lanes.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const per_names[PER_COUNT] = {"worker", "rank", "node", "thread"};

struct lanes lanes_make(const struct profile *profile, const struct worker_role *roles,
                        const id_list *selected, enum per per)
{
    uint32_t count = profile->threads.count;
    struct lanes lanes = {per, .of_thread = allocate(count, sizeof(uint32_t))};
    memset(lanes.of_thread, 0xff, count * sizeof(uint32_t));
    struct map lane_by_key = {0};
    for (size_t i = 0; i < (selected->count ? selected->count : count); i++) {
        uint32_t thread = selected->count ? selected->items[i] : (uint32_t)i;
        if (per != PER_THREAD && !roles[thread].is_worker) {
            lanes.helper_count++;
            continue;
        }
        /* Names are interned, so the address of a node's name identifies the node. */
        uint64_t key = per == PER_RANK     ? roles[thread].group
                       : per == PER_NODE   ? (uintptr_t)profile_thread(profile, thread).node
                       : per == PER_WORKER ? roles[thread].lead
                                           : thread;
        if (map_get(&lane_by_key, key) == NO_ID) {
            map_put(&lane_by_key, key, (uint32_t)lanes.first_threads.count);
            array_push(&lanes.first_threads, thread);
        }
        lanes.of_thread[thread] = map_get(&lane_by_key, key);
        assert(lanes.first_threads.items);
        if (per == PER_WORKER && roles[thread].lead == thread)
            lanes.first_threads.items[lanes.of_thread[thread]] = thread;
    }
    map_free(&lane_by_key);
    return lanes;
}

void lanes_free(struct lanes *lanes)
{
    free(lanes->of_thread);
    array_free(&lanes->first_threads);
    *lanes = (struct lanes){0};
}

bool lanes_are_ranks(const struct lanes *lanes, const struct run *run)
{
    if (lanes->per != PER_WORKER)
        return false;
    bool *seen = allocate(run->loaded->threads.count, sizeof *seen);
    bool is_one_per_rank = true;
    array_each (thread, &lanes->first_threads) {
        uint32_t group = run->roles[*thread].group;
        is_one_per_rank &= !seen[group] && thread_has_rank(profile_thread(run->loaded, *thread));
        seen[group] = true;
    }
    free(seen);
    return is_one_per_rank;
}

void lanes_sum_threads(const struct lanes *lanes, const double *by_thread, size_t thread_count,
                       double *by_lane)
{
    for (size_t thread = 0; thread < thread_count; thread++)
        if (lanes->of_thread[thread] != NO_ID)
            by_lane[lanes->of_thread[thread]] += by_thread[thread];
}

const char *lanes_label(const struct lanes *lanes, const struct profile *profile, uint32_t lane)
{
    struct thread first = profile_thread(profile, lanes->first_threads.items[lane]);
    if (lanes->per == PER_NODE)
        return first.node ? first.node : "an unnamed node";
    if (lanes->per != PER_RANK)
        return first.label;
    return first.file                     ? first.file
           : first.rank != UNKNOWN_NUMBER ? profile_sprintf(profile, "rank %" PRId64, first.rank)
           : first.process != UNKNOWN_NUMBER
               ? profile_sprintf(profile, "process %" PRId64, first.process)
               : "all workers";
}

id_list lanes_threads(const struct lanes *lanes, const struct profile *profile, uint32_t lane)
{
    id_list threads = {0};
    for (uint32_t thread = 0; thread < profile->threads.count; thread++)
        if (lanes->of_thread[thread] == lane)
            array_push(&threads, thread);
    return threads;
}
