/* A short list of the threads that have a cost in one row. If each of many threads has rows of its
 * own, a value for every thread in every row would take quadratic time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FEW_THREADS = 64 };

/* A zeroed one is empty. */
struct few_threads {
    uint32_t items[FEW_THREADS];
    uint32_t count;
};

/* Finds or adds the thread, and returns its position. Returns FEW_THREADS if the thread is new and
 * the list is full. */
static inline uint32_t few_threads_find_or_add(struct few_threads *few, uint32_t thread)
{
    for (uint32_t at = few->count; at--;)
        if (few->items[at] == thread)
            return at;
    if (few->count == FEW_THREADS)
        return FEW_THREADS;
    few->items[few->count] = thread;
    return few->count++;
}

/* Adds the value to `sums` at the thread's position in `few`. Returns false if there is no room for
 * the thread. */
static inline bool few_threads_add(struct few_threads *few, double *sums, uint32_t thread,
                                   double value)
{
    uint32_t at = few_threads_find_or_add(few, thread);
    if (at < FEW_THREADS)
        sums[at] += value;
    return at < FEW_THREADS;
}
