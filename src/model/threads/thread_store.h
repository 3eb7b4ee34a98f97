/* The cells of single threads, kept in memory in a few bytes each. They may come in any order and
 * more than once, but are packed best when a thread's come together. */
#pragma once

#include "model/threads/band.h"
#include "model/threads/threads.h"

struct thread_store *thread_store_new(void);
void thread_store_free(struct thread_store *store);

/* The threads read from the store from now on, and own it. */
void thread_store_give(struct thread_store *store, struct threads *threads);
/* The store behind these threads, made on first use. NULL if there is only one thread. */
struct thread_store *thread_store_of(struct threads *threads);

/* Works out one thread's cells, and adds them to a store. */
struct thread_maker {
    void (*make)(void *state, uint32_t thread, struct thread_store *store);
    void (*close)(void *state);
    void *state;
};

/* Gives the threads a store whose cells are made only when they are read. */
void thread_store_defer(struct threads *threads, struct thread_maker maker);
/* Makes all that were deferred. After a stop, the next call goes on from there. */
bool thread_store_complete(struct thread_store *store, const struct progress *progress,
                           struct error *error);

void thread_store_add(struct thread_store *store, uint32_t thread, uint32_t slot,
                      struct cells cells);
void thread_store_add_cell(struct thread_store *store, uint32_t thread, uint32_t slot,
                           uint32_t column, double value);
void thread_store_add_values(struct thread_store *store, uint32_t thread,
                             const struct values *values);
/* How many cells were added. */
size_t thread_store_count(const struct thread_store *store);

/* Moves each slot's cells to `slots[slot]`, or drops them where that is NO_ID. */
void thread_store_renumber(struct thread_store *store, const uint32_t *slots);

/* Gives each thread's cells to `threads[thread]`. */
void thread_store_reorder(struct thread_store *store, const uint32_t *threads);

/* A thread's cells in the order of their slots, valid until the next call; their `thread` means
 * nothing. One may come several times. Quickest for threads in ascending order. */
const loose_cell_list *thread_store_cells(struct thread_store *store, uint32_t thread);
/* Frees what holds only earlier threads' cells. */
void thread_store_drop_before(struct thread_store *store, uint32_t thread);

void thread_store_add_across(struct thread_store *store, uint32_t slot, uint32_t column,
                             double *sums);
