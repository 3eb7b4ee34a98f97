/* Adds cells to a table of values in which the same slot may be added to many times. */
#pragma once

#include "base/array.h"
#include "model/values.h"

/* A slot with fewer cells than this gets exactly the space that it needs. */
enum { FEW_CELLS = 16 };

/* Set `values` and leave the rest zero. */
struct value_sums {
    struct values *values;
    /* Free lists of the space that was left behind when slots moved. They are indexed by whether
     * the cells are small, and then by the number of cells. */
    id_list holes[2][FEW_CELLS];
    ARRAY(bool) has_spare_capacity; /* by slot: its capacity was rounded up to a power of two */
    struct cell_sums merged;        /* scratch space */
};

/* Adds the cells to those that the slot has. `cells` may hold each column at most once. */
void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells);
/* Frees the bookkeeping, but not the table. */
void value_sums_free(struct value_sums *sums);
