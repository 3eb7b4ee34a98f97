#include "model/thread_store.h"

#include "base/memory.h"
#include "model/values.h"

#include <stdlib.h>

struct thread_range {
    size_t first, end;
};

struct thread_store {
    ARRAY(struct thread_range) ranges;
    thread_cell_list cells;
};

static size_t first_of_thread(const struct thread_store *store, struct thread_range range,
                              uint32_t thread)
{
    while (range.first < range.end) {
        size_t middle = range.first + (range.end - range.first) / 2;
        if (store->cells.items[middle].thread < thread)
            range.first = middle + 1;
        else
            range.end = middle;
    }
    return range.first;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    (void)error;
    const struct thread_store *store = state;
    ARRAY(struct cell) cells = {0};
    for (uint32_t slot = 0; slot < store->ranges.count; slot++) {
        struct thread_range range = store->ranges.items[slot];
        cells.count = 0;
        for (size_t at = first_of_thread(store, range, thread);
             at < range.end && store->cells.items[at].thread == thread; at++)
            array_push(&cells, store->cells.items[at].cell);
        values_put(values, slot, cells.items, cells.count);
    }
    array_free(&cells);
    return true;
}

static bool add_across(void *state, uint32_t slot, uint32_t column, double *sums,
                       struct error *error)
{
    (void)error;
    const struct thread_store *store = state;
    if (slot >= store->ranges.count)
        return true;
    struct thread_range range = store->ranges.items[slot];
    for (size_t at = range.first; at < range.end; at++) {
        const struct thread_cell *each = &store->cells.items[at];
        if (each->cell.column == column)
            sums[each->thread] += each->cell.value;
    }
    return true;
}

static void close_store(void *state)
{
    struct thread_store *store = state;
    array_free(&store->ranges);
    array_free(&store->cells);
    free(store);
}

static const struct thread_reader store_reader = {read_thread, add_across, NULL, close_store};

struct thread_store *thread_store_of(struct threads *threads)
{
    if (threads->count < 2)
        return NULL;
    if (!threads->reader) {
        threads->reader = &store_reader;
        threads->state = allocate(1, sizeof(struct thread_store));
    }
    return threads->state;
}

static int by_thread(const void *left, const void *right)
{
    const struct thread_cell *a = left;
    const struct thread_cell *b = right;
    return ORDER(a->thread, b->thread);
}

void thread_store_put(struct thread_store *store, uint32_t slot, thread_cell_list *cells)
{
    array_sort(cells, by_thread);
    array_extend(&store->ranges, (size_t)slot + 1);
    size_t first = store->cells.count;
    store->ranges.items[slot] = (struct thread_range){first, first + cells->count};
    array_each (cell, cells)
        array_push(&store->cells, *cell);
}

slot_cell_list *thread_store_split(const struct threads *threads)
{
    const struct thread_store *store = threads->state;
    slot_cell_list *lists = allocate(threads->count, sizeof *lists);
    for (uint32_t slot = 0; slot < store->ranges.count; slot++) {
        struct thread_range range = store->ranges.items[slot];
        for (size_t at = range.first; at < range.end; at++) {
            const struct thread_cell *each = &store->cells.items[at];
            array_push(&lists[each->thread], (struct slot_cell){slot, each->cell});
        }
    }
    return lists;
}
