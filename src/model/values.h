/* Sparse costs. Everything that has a cost owns a slot, and a slot holds a few cells. */
#pragma once

#include "base/array.h"

#include <math.h>
#include <stdbool.h>

enum side { INCLUSIVE, EXCLUSIVE, SIDE_COUNT };
enum { TOTAL_SLOT = 0 }; /* its inclusive cells are the profile's totals */

/* Columns are the call count, then both sides of each metric. */
enum { CALLS_COLUMN = 0 };

static inline uint32_t column_index(size_t metric, enum side side)
{
    return (uint32_t)(1 + SIDE_COUNT * metric + side);
}

static inline uint32_t column_count(size_t metrics)
{
    return column_index(metrics, INCLUSIVE);
}

/* Neither column_metric nor column_side accepts CALLS_COLUMN. */
static inline uint32_t column_metric(uint32_t column)
{
    return (column - 1) / SIDE_COUNT;
}

static inline enum side column_side(uint32_t column)
{
    return (enum side)((column - 1) % SIDE_COUNT);
}

/* One value of a slot. If a slot has no cell for a column, that cost is 0, but a call count is
 * unknown. The struct is packed because cells take most of a profile's memory. */
struct __attribute__((packed)) cell {
    uint16_t column;
    double value;
};

struct cells {
    const struct cell *at;
    size_t count;
};

/* Most values are small non-negative integers. A slot whose columns and values all fit these bits
 * stores them as small_cells, of 4 bytes each. */
enum { SMALL_COLUMN_BITS = 8, SMALL_VALUE_BITS = 24 };

struct small_cell {
    uint32_t column : SMALL_COLUMN_BITS, value : SMALL_VALUE_BITS;
};

static inline bool value_is_small(double value)
{
    return !signbit(value) && value < (1 << SMALL_VALUE_BITS) && value == (int32_t)value;
}

/* Only for a cell whose column and value are small. */
static inline struct small_cell make_small_cell(uint32_t column, double value)
{
    return (struct small_cell){column & ((1U << SMALL_COLUMN_BITS) - 1),
                               (uint32_t)value & ((1U << SMALL_VALUE_BITS) - 1)};
}

/* Where a slot's cells are: in values.small_cells if `are_small`, or else in values.cells. */
struct __attribute__((packed)) cell_range {
    uint32_t first;
    uint16_t count : 15, are_small : 1;
};

/* A zeroed table is empty. The arrays of cells may have unused gaps where slots have moved. */
struct values {
    ARRAY(struct cell_range) ranges; /* by slot */
    ARRAY(struct cell) cells;
    ARRAY(struct small_cell) small_cells;
};

/* Sets a slot's cells, each column at most once. Slots come in any order. */
void values_put(struct values *values, uint32_t slot, const struct cell *cells, size_t count);
/* The three steps of values_put. value_sums.c calls them separately, to reuse freed space. */
bool cells_are_small(struct cells cells);
uint32_t values_allocate_cells(struct values *values, size_t count, bool are_small);
void values_put_at(struct values *values, uint32_t slot, struct cells cells, uint32_t first,
                   bool are_small);

/* Returns 0 if the slot has no cell for the column. */
double values_get(const struct values *values, uint32_t slot, uint32_t column);
/* Adds another table's cells, slot by slot. */
void values_add(struct values *sum, const struct values *added);
void values_free(struct values *values);

/* The number of stored cells, including the unused gaps. */
static inline size_t values_cell_count(const struct values *values)
{
    return values->cells.count + values->small_cells.count;
}

static inline struct cell_range values_range(const struct values *values, uint32_t slot)
{
    return slot < values->ranges.count ? values->ranges.items[slot] : (struct cell_range){0};
}

static inline bool values_has(const struct values *values, uint32_t slot)
{
    return values_range(values, slot).count > 0;
}

/* The iterator of values_each: the current cell, and the position of the next. */
struct cell_iterator {
    uint32_t column;
    double value;
    const struct values *table;
    uint32_t next, end;
    bool is_small;
};

static inline struct cell_iterator cell_iterator_start(const struct values *values, uint32_t slot)
{
    struct cell_range range = values_range(values, slot);
    return (struct cell_iterator){
        0, 0, values, range.first, range.first + range.count, range.are_small};
}

static inline bool cell_iterator_next(struct cell_iterator *cell)
{
    if (cell->next == cell->end)
        return false;
    uint32_t at = cell->next++;
    if (cell->is_small) {
        cell->column = cell->table->small_cells.items[at].column;
        cell->value = cell->table->small_cells.items[at].value;
    } else {
        cell->column = cell->table->cells.items[at].column;
        cell->value = cell->table->cells.items[at].value;
    }
    return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be parenthesised */
#define values_each(cell, values, slot)                                                            \
    for (struct cell_iterator cell = cell_iterator_start(values, slot); cell_iterator_next(&cell);)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Starts loading a slot's cells into the cache. This must be inlined, because GCC removes calls to
 * a function that only prefetches. */
static inline __attribute__((always_inline)) void values_prefetch(const struct values *values,
                                                                  uint32_t slot)
{
    struct cell_range range = values_range(values, slot);
    if (range.are_small) {
        __builtin_prefetch(&values->small_cells.items[range.first]);
    } else if (range.count) {
        __builtin_prefetch(&values->cells.items[range.first]);
        __builtin_prefetch(&values->cells.items[range.first + range.count - 1]);
    }
}

/* Accumulates the cells of one slot before they are stored. A zeroed struct is ready for use. */
struct cell_sums {
    ARRAY(struct cell) cells;
    id_list position_plus_one; /* by column: one more than its position in `cells`, or 0 */
};

void cell_sums_add(struct cell_sums *sums, uint32_t column, double value);
void cell_sums_add_slot(struct cell_sums *sums, const struct values *values, uint32_t slot);
/* Stores the sums as the cells of a slot, and clears them. */
void cell_sums_put(struct cell_sums *sums, struct values *values, uint32_t slot);
void cell_sums_clear(struct cell_sums *sums);
void cell_sums_free(struct cell_sums *sums);
