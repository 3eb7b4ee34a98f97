/* Some threads' cells, packed to a few bytes each and found by slot. */
#pragma once

#include "base/array.h"
#include "model/threads/few_threads.h"

#include <stdbool.h>

struct loose_cell {
    uint32_t slot, thread, column;
    double value;
} __attribute__((packed, aligned(4)));

typedef ARRAY(struct loose_cell) loose_cell_list;

struct band {
    uint32_t first_thread, last_thread, first_slot, last_slot;
    uint32_t count; /* of cells */
    unsigned column_bits, head_bytes;
    uint32_t *starts; /* by slot from the first on, and one more for the end */
    unsigned char *bytes;
};

/* There must be a cell. */
struct band band_pack(const loose_cell_list *cells);
void band_free(struct band *band);
bool band_is_empty(const struct band *band);

/* Appends all cells, in the order of their slots. */
void band_unpack(const struct band *band, loose_cell_list *cells);

/* Adds one cell of every thread to sums[thread]. */
void band_add_across(const struct band *band, uint32_t slot, uint32_t column, double *sums);
/* The same by the position in `few`. False if they do not fit. */
bool band_add_across_few(const struct band *band, uint32_t slot, uint32_t column,
                         struct few_threads *few, double *sums);

/* Moves each slot's cells to `slots[slot]`, or drops them where that is NO_ID. */
void band_renumber(struct band *band, const uint32_t *slots);
