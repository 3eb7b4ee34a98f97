/* New cells are collected in `pending` until there are enough to pack a block. A plot reads one
 * slot of every block. A thread is read from the few blocks that hold it, which stay unpacked
 * because the next thread is likely to be in them too. */
#include "model/threads/thread_store.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/values.h"

#include <stdlib.h>

enum {
    MIN_BLOCK_CELLS = 1 << 18,
    MAX_BLOCK_CELLS = 1 << 27, /* a block's size must fit in 32 bits */
    MIN_CELLS_PER_SLOT = 2,    /* with fewer, the index of slots would be larger than the cells */
};

struct stored_block {
    struct cell_block block;
    thread_cell_list unpacked; /* its `thread` fields are relative to block.first_thread */
    struct buckets by_thread;  /* groups `unpacked`; zeroed unless the block is unpacked */
};

struct thread_store {
    ARRAY(struct stored_block) blocks;
    thread_cell_list pending;
    uint32_t first_slot, last_slot; /* the range of slots in `pending` */
    size_t count;                   /* of all cells that were ever added */
    thread_cell_list found;         /* the result of thread_store_cells */
    thread_cell_list sort_buffer;

    struct thread_maker maker;
    /* The range of threads that `maker` has yet to compute. */
    uint32_t first_deferred, end_deferred;
};

struct thread_store *thread_store_new(void)
{
    return allocate(1, sizeof(struct thread_store));
}

static void drop_unpacked(struct stored_block *stored)
{
    array_free(&stored->unpacked);
    buckets_free(&stored->by_thread);
    stored->by_thread = (struct buckets){0};
}

void thread_store_free(struct thread_store *store)
{
    if (!store)
        return;
    if (store->maker.close)
        store->maker.close(store->maker.state);
    thread_store_drop_before(store, NO_ID);
    array_free(&store->blocks);
    array_free(&store->pending);
    array_free(&store->found);
    array_free(&store->sort_buffer);
    free(store);
}

static void pack_pending(struct thread_store *store)
{
    array_push(&store->blocks, (struct stored_block){.block = cell_block_pack(&store->pending)});
    store->pending.count = 0;
}

static void finish_packing(struct thread_store *store)
{
    if (store->pending.count)
        pack_pending(store);
    array_free(&store->pending);
}

void thread_store_add_cell(struct thread_store *store, uint32_t thread, uint32_t slot,
                           uint32_t column, double value)
{
    thread_cell_list *pending = &store->pending;
    if (!pending->count || slot < store->first_slot)
        store->first_slot = slot;
    if (!pending->count || slot > store->last_slot)
        store->last_slot = slot;
    array_push(pending, (struct thread_cell){slot, thread, column, value});
    store->count++;
    if (pending->count >= MIN_BLOCK_CELLS &&
        (pending->count >= MIN_CELLS_PER_SLOT * (size_t)(store->last_slot - store->first_slot) ||
         pending->count >= MAX_BLOCK_CELLS))
        pack_pending(store);
}

void thread_store_add(struct thread_store *store, uint32_t thread, uint32_t slot,
                      struct cells cells)
{
    for (size_t i = 0; i < cells.count; i++)
        thread_store_add_cell(store, thread, slot, cells.at[i].column, cells.at[i].value);
}

void thread_store_add_values(struct thread_store *store, uint32_t thread,
                             const struct values *values)
{
    for (uint32_t slot = 0; slot < values->ranges.count; slot++)
        values_each (cell, values, slot)
            thread_store_add_cell(store, thread, slot, cell.column, cell.value);
}

size_t thread_store_count(const struct thread_store *store)
{
    return store->count;
}

void thread_store_renumber_slots(struct thread_store *store, const uint32_t *slots)
{
    finish_packing(store);
    size_t kept = 0;
    array_each (stored, &store->blocks) {
        drop_unpacked(stored);
        cell_block_renumber(&stored->block, slots);
        if (cell_block_is_empty(&stored->block))
            cell_block_free(&stored->block);
        else
            store->blocks.items[kept++] = *stored;
    }
    store->blocks.count = kept;
}

void thread_store_reorder_threads(struct thread_store *store, const uint32_t *threads)
{
    finish_packing(store);
    array_each (stored, &store->blocks) {
        uint32_t thread = stored->block.first_thread;
        while (thread <= stored->block.last_thread && threads[thread] == thread)
            thread++;
        bool keeps_its_numbers = thread > stored->block.last_thread;
        if (keeps_its_numbers)
            continue;
        drop_unpacked(stored);
        cell_block_unpack(&stored->block, &stored->unpacked);
        array_each (cell, &stored->unpacked)
            cell->thread = threads[cell->thread];
        cell_block_free(&stored->block);
        stored->block = cell_block_pack(&stored->unpacked);
        drop_unpacked(stored);
    }
}

static void unpack_block(struct stored_block *stored)
{
    const struct cell_block *block = &stored->block;
    cell_block_unpack(block, &stored->unpacked);
    array_each (cell, &stored->unpacked)
        cell->thread -= block->first_thread;
    stored->by_thread = buckets_by(&stored->unpacked, thread,
                                   (size_t)(block->last_thread - block->first_thread) + 1);
}

static size_t end_of_sorted_cells(const thread_cell_list *cells, size_t at)
{
    while (at + 1 < cells->count && cells->items[at].slot <= cells->items[at + 1].slot)
        at++;
    return at < cells->count ? at + 1 : at;
}

/* Sorts `store->found` by slot. The cells from each block are already sorted, so this is a merge
 * sort of those sorted sequences. */
static void sort_found_by_slot(struct thread_store *store)
{
    while (end_of_sorted_cells(&store->found, 0) < store->found.count) {
        thread_cell_list from = store->found;
        array_reserve(&store->sort_buffer, from.count);
        for (size_t at = 0; at < from.count;) {
            size_t middle = end_of_sorted_cells(&from, at);
            size_t end = end_of_sorted_cells(&from, middle);
            for (size_t left = at, right = middle; at < end; at++) {
                bool takes_left = right == end || (left < middle &&
                                                   from.items[left].slot <= from.items[right].slot);
                store->sort_buffer.items[at] = from.items[takes_left ? left++ : right++];
            }
        }
        store->sort_buffer.count = from.count;
        store->found = store->sort_buffer;
        store->sort_buffer = from;
    }
}

/* Fills `store->found` with a thread's stored cells, sorted by slot. */
static void find_cells(struct thread_store *store, uint32_t thread)
{
    finish_packing(store);
    thread_cell_list *found = &store->found;
    found->count = 0;
    array_each (stored, &store->blocks)
        if (stored->by_thread.first &&
            (thread < stored->block.first_thread || thread > stored->block.last_thread))
            drop_unpacked(stored);
    array_each (stored, &store->blocks) {
        if (thread < stored->block.first_thread || thread > stored->block.last_thread)
            continue;
        if (!stored->by_thread.first)
            unpack_block(stored);
        struct ids positions = buckets_get(&stored->by_thread, thread - stored->block.first_thread);
        array_reserve(found, found->count + positions.count);
        for (uint32_t i = 0; i < positions.count; i++)
            found->items[found->count++] = stored->unpacked.items[positions.at[i]];
        if (thread == stored->block.last_thread)
            drop_unpacked(stored);
    }
    sort_found_by_slot(store);
}

const thread_cell_list *thread_store_cells(struct thread_store *store, uint32_t thread)
{
    if (thread < store->first_deferred || thread >= store->end_deferred) {
        find_cells(store, thread);
        return &store->found;
    }
    /* A deferred thread is computed for this read alone, and stays deferred. */
    struct thread_store *temporary = thread_store_new();
    store->maker.make(store->maker.state, thread, temporary);
    find_cells(temporary, thread);
    array_free(&store->found);
    store->found = temporary->found;
    temporary->found = (thread_cell_list){0};
    thread_store_free(temporary);
    return &store->found;
}

bool thread_store_compute_all(struct thread_store *store, const struct progress *progress,
                              struct error *error)
{
    while (store->first_deferred < store->end_deferred &&
           progress_report(progress, "computing threads",
                           (double)store->first_deferred / store->end_deferred, error))
        store->maker.make(store->maker.state, store->first_deferred++, store);
    return store->first_deferred == store->end_deferred;
}

void thread_store_drop_before(struct thread_store *store, uint32_t thread)
{
    size_t kept = 0;
    array_each (stored, &store->blocks) {
        if (stored->block.last_thread >= thread) {
            store->blocks.items[kept++] = *stored;
            continue;
        }
        drop_unpacked(stored);
        cell_block_free(&stored->block);
    }
    store->blocks.count = kept;
}

void thread_store_add_per_thread(struct thread_store *store, uint32_t slot, uint32_t column,
                                 double *sums)
{
    thread_store_compute_all(store, NULL, &(struct error){0});
    finish_packing(store);
    array_each (stored, &store->blocks)
        cell_block_add_per_thread(&stored->block, slot, column, sums);
}

static bool add_per_thread_few(void *state, uint32_t slot, uint32_t column, struct few_threads *few,
                               double *sums)
{
    struct thread_store *store = state;
    finish_packing(store);
    bool all_fit = store->first_deferred == store->end_deferred;
    array_each (stored, &store->blocks)
        all_fit = all_fit && cell_block_add_per_thread_few(&stored->block, slot, column, few, sums);
    return all_fit;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    (void)error;
    const thread_cell_list *cells = thread_store_cells(state, thread);
    struct cell_sums sums = {0};
    array_each (cell, cells) {
        cell_sums_add(&sums, cell->column, cell->value);
        if (cell == &array_last(cells) || cell[1].slot != cell->slot)
            cell_sums_put(&sums, values, cell->slot);
    }
    cell_sums_free(&sums);
    return true;
}

static bool add_per_thread(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error)
{
    (void)error;
    thread_store_add_per_thread(state, slot, column, sums);
    return true;
}

static void close_store(void *state)
{
    thread_store_free(state);
}

void thread_store_attach(struct thread_store *store, struct threads *threads)
{
    static const struct thread_reader reader = {read_thread, add_per_thread, NULL, close_store};
    threads->reader = &reader;
    threads->state = store;
    threads->add_per_thread_few = add_per_thread_few;
}

struct thread_store *thread_store_ensure(struct threads *threads)
{
    if (threads->count < 2)
        return NULL;
    if (!threads->reader)
        thread_store_attach(thread_store_new(), threads);
    return threads->state;
}

static bool prepare_cell(void *state, uint32_t slot, uint32_t column,
                         const struct progress *progress, struct error *error)
{
    (void)slot;
    (void)column;
    return thread_store_compute_all(state, progress, error);
}

void thread_store_defer(struct threads *threads, struct thread_maker maker)
{
    struct thread_store *store = thread_store_new();
    store->maker = maker;
    store->end_deferred = threads->count;
    thread_store_attach(store, threads);
    threads->prepare_cell = prepare_cell;
}
