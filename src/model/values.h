/* Sparse costs. Everything that has a cost owns a slot, and a slot holds a few cells. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum side { INCLUSIVE, EXCLUSIVE, SIDES };
enum { TOTAL_SLOT = 0 }; /* its inclusive cells are the profile's totals */

/* Columns are the call count, then both sides of each metric. */
enum { CALLS_COLUMN = 0 };

static inline uint32_t column_of(size_t metric, enum side side)
{
    return (uint32_t)(1 + SIDES * metric + side);
}

static inline uint32_t column_count(size_t metrics)
{
    return column_of(metrics, INCLUSIVE);
}

static inline uint32_t column_metric(uint32_t column)
{
    return (column - 1) / SIDES;
}

static inline enum side column_side(uint32_t column)
{
    return (enum side)((column - 1) % SIDES);
}

/* An absent cost is 0, an absent call count is unknown. Packed, since these are most of memory. */
struct __attribute__((packed)) cell {
    uint16_t column;
    double value;
};

struct cells {
    const struct cell *at;
    size_t count;
};

struct __attribute__((packed)) cell_range {
    uint32_t first;
    uint16_t count;
};

/* A zeroed table is empty. */
struct values {
    ARRAY(struct cell_range) ranges; /* by slot */
    ARRAY(struct cell) cells;
};

/* Sets a slot's cells, each column at most once. Slots come in any order. */
void values_put(struct values *values, uint32_t slot, const struct cell *cells, size_t count);
double values_get(const struct values *values, uint32_t slot, uint32_t column);
/* Adds another table's cells, slot by slot. */
void values_add(struct values *sum, const struct values *added);
void values_free(struct values *values);

static inline struct cells values_of(const struct values *values, uint32_t slot)
{
    if (slot >= values->ranges.count || !values->ranges.items[slot].count)
        return (struct cells){0};
    struct cell_range range = values->ranges.items[slot];
    return (struct cells){values->cells.items + range.first, range.count};
}

/* Adds up the cells of one slot before they are put. A zeroed one is ready. */
struct cell_sums {
    ARRAY(struct cell) cells;
    id_list position_plus_one; /* by column */
};

void cell_sums_add(struct cell_sums *sums, uint32_t column, double value);
/* Puts the sums and empties them. */
void cell_sums_put(struct cell_sums *sums, struct values *values, uint32_t slot);
void cell_sums_clear(struct cell_sums *sums);
void cell_sums_free(struct cell_sums *sums);

enum { FEW_CELLS = 16 };

/* Adds cells to a table whose slots come again and again. Set `values` and leave the rest zero. */
struct value_sums {
    struct values *values;
    id_list holes[FEW_CELLS]; /* by size: where slots have moved away */
    ARRAY(bool) has_room;     /* by slot: up to the next power of two */
    struct cell_sums merged;
};

/* Each column at most once. */
void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells);
/* The table stays. */
void value_sums_free(struct value_sums *sums);
