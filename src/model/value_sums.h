/* Adds cells to a table whose slots come again and again. */
#pragma once

#include "base/array.h"
#include "model/values.h"

enum { FEW_CELLS = 16 };

/* Set `values` and leave the rest zero. */
struct value_sums {
    struct values *values;
    id_list holes[2][FEW_CELLS]; /* wide and small, by size: where slots have moved away */
    ARRAY(bool) has_room;        /* by slot: up to the next power of two */
    struct cell_sums merged;
};

/* Each column at most once. */
void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells);
/* The table stays. */
void value_sums_free(struct value_sums *sums);
