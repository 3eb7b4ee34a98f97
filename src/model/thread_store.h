/* A thread reader whose cells lie in memory, by slot and then by thread. */
#pragma once

#include "base/array.h"
#include "model/threads.h"

struct __attribute__((packed)) thread_cell {
    uint32_t thread;
    struct cell cell;
};

typedef ARRAY(struct thread_cell) thread_cell_list;

/* The store behind these threads, made on first use. NULL if there is only one thread. */
struct thread_store *thread_store_of(struct threads *threads);

/* Sets a slot's cells, and sorts the list by thread. */
void thread_store_put(struct thread_store *store, uint32_t slot, thread_cell_list *cells);

struct __attribute__((packed)) slot_cell {
    uint32_t slot;
    struct cell cell;
};

typedef ARRAY(struct slot_cell) slot_cell_list;

/* A new list for each of the threads, which must have a store, in the order of the slots. */
slot_cell_list *thread_store_split(const struct threads *threads);
