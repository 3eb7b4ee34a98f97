/* Keeps each thread's values in memory, compressed to a few bytes per cell. Cells may be added in
 * any order, and repeated cells add up. They compress best when added one thread at a time. */
#pragma once

#include "model/threads/cell_block.h"
#include "model/threads/threads.h"

struct thread_store *thread_store_new(void);
void thread_store_free(struct thread_store *store);

/* Makes the store the source of these threads' values. `threads` then owns it. */
void thread_store_attach(struct thread_store *store, struct threads *threads);
/* Returns the store of these threads, and creates it on first use. They must have no other kind of
 * reader. Returns NULL if there are fewer than two threads. */
struct thread_store *thread_store_ensure(struct threads *threads);

/* Computes one thread's cells on demand, and adds them to a store. */
struct thread_maker {
    void (*make)(void *state, uint32_t thread, struct thread_store *store);
    void (*close)(void *state);
    void *state;
};

/* Gives the threads a store whose cells are made only when they are read. */
void thread_store_defer(struct threads *threads, struct thread_maker maker);
/* Computes all deferred threads. After a stop, the next call resumes where this one ended. */
bool thread_store_compute_all(struct thread_store *store, const struct progress *progress,
                              struct error *error);

void thread_store_add(struct thread_store *store, uint32_t thread, uint32_t slot,
                      struct cells cells);
void thread_store_add_cell(struct thread_store *store, uint32_t thread, uint32_t slot,
                           uint32_t column, double value);
void thread_store_add_values(struct thread_store *store, uint32_t thread,
                             const struct values *values);
/* How many cells were added, including repeated ones and those dropped since. */
size_t thread_store_count(const struct thread_store *store);

/* Moves each slot's cells to `slots[slot]`, or drops them where that is NO_ID. */
void thread_store_renumber_slots(struct thread_store *store, const uint32_t *slots);

/* Renumbers each thread to `threads[thread]`. */
void thread_store_reorder_threads(struct thread_store *store, const uint32_t *threads);

/* Returns a thread's cells sorted by slot, valid until the next call. Their `thread` field is
 * meaningless, and a cell may occur more than once. Reading threads in order is fastest. */
const thread_cell_list *thread_store_cells(struct thread_store *store, uint32_t thread);
/* Frees what memory it can of the threads before `thread`. Those must not be read afterwards. */
void thread_store_drop_before(struct thread_store *store, uint32_t thread);

/* For every thread, adds its value at this slot and column to sums[thread]. */
void thread_store_add_per_thread(struct thread_store *store, uint32_t slot, uint32_t column,
                                 double *sums);
