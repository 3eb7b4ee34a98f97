/* A block of cells of some threads, packed into a few bytes each and indexed by slot. */
#pragma once

#include "base/array.h"
#include "model/threads/few_threads.h"

#include <stdbool.h>

struct thread_cell {
    uint32_t slot, thread, column;
    double value;
} __attribute__((packed, aligned(4)));

typedef ARRAY(struct thread_cell) thread_cell_list;

struct cell_block {
    uint32_t first_thread, last_thread, first_slot, last_slot;
    uint32_t count; /* of the cells that were packed; renumbering may have dropped some since */
    /* A packed cell is a header, which holds its thread and column, followed by its value. */
    unsigned column_bits, header_bytes;
    /* Where each slot from `first_slot` on starts in `bytes`. An extra entry marks the end. */
    uint32_t *starts;
    unsigned char *bytes;
};

/* `cells` must not be empty. */
struct cell_block cell_block_pack(const thread_cell_list *cells);
void cell_block_free(struct cell_block *block);
bool cell_block_is_empty(const struct cell_block *block);

/* Appends all cells, in the order of their slots. */
void cell_block_unpack(const struct cell_block *block, thread_cell_list *cells);

/* For every thread, adds its value at this slot and column to sums[thread]. */
void cell_block_add_per_thread(const struct cell_block *block, uint32_t slot, uint32_t column,
                               double *sums);
/* The same, but sums is indexed by a thread's position in `few`. Returns false if `few` has no
 * room for one of the threads. */
bool cell_block_add_per_thread_few(const struct cell_block *block, uint32_t slot, uint32_t column,
                                   struct few_threads *few, double *sums);

/* Moves each slot's cells to `slots[slot]`, or drops them where that is NO_ID. */
void cell_block_renumber(struct cell_block *block, const uint32_t *slots);
