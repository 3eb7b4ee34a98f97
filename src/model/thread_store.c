#include "model/thread_store.h"

struct thread_run {
    size_t first, end;
};

struct thread_store {
    ARRAY(struct thread_run) runs;
    thread_cell_list cells;
};

static size_t first_of_thread(const struct thread_store *store, struct thread_run run,
                              uint32_t thread)
{
    while (run.first < run.end) {
        size_t middle = run.first + (run.end - run.first) / 2;
        if (store->cells.items[middle].thread < thread)
            run.first = middle + 1;
        else
            run.end = middle;
    }
    return run.first;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    (void)error;
    const struct thread_store *store = state;
    ARRAY(struct cell) cells = {0};
    for (uint32_t slot = 0; slot < store->runs.count; slot++) {
        struct thread_run run = store->runs.items[slot];
        cells.count = 0;
        for (size_t at = first_of_thread(store, run, thread);
             at < run.end && store->cells.items[at].thread == thread; at++)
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
    if (slot >= store->runs.count)
        return true;
    struct thread_run run = store->runs.items[slot];
    for (size_t at = run.first; at < run.end; at++) {
        const struct thread_cell *each = &store->cells.items[at];
        if (each->cell.column == column)
            sums[each->thread] += each->cell.value;
    }
    return true;
}

static void close_store(void *state)
{
    struct thread_store *store = state;
    array_free(&store->runs);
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
    array_extend(&store->runs, (size_t)slot + 1);
    size_t first = store->cells.count;
    store->runs.items[slot] = (struct thread_run){first, first + cells->count};
    array_each (cell, cells)
        array_push(&store->cells, *cell);
}

slot_cell_list *thread_store_split(const struct threads *threads)
{
    const struct thread_store *store = threads->state;
    slot_cell_list *lists = allocate(threads->count, sizeof *lists);
    for (uint32_t slot = 0; slot < store->runs.count; slot++) {
        struct thread_run run = store->runs.items[slot];
        for (size_t at = run.first; at < run.end; at++) {
            const struct thread_cell *each = &store->cells.items[at];
            array_push(&lists[each->thread], (struct slot_cell){slot, each->cell});
        }
    }
    return lists;
}
