#include "model/values.h"

#include "base/limits.h"
#include "base/memory.h"

enum { MAX_CELLS_PER_SLOT = 0x7fff };
_Static_assert(1 + SIDE_COUNT * LIMIT_METRICS <= MAX_CELLS_PER_SLOT,
               "a slot may have every column");

bool cells_are_small(struct cells cells)
{
    for (size_t i = 0; i < cells.count; i++)
        if (cells.at[i].column >> SMALL_COLUMN_BITS || !value_is_small(cells.at[i].value))
            return false;
    return cells.count > 0;
}

uint32_t values_allocate_cells(struct values *values, size_t count, bool are_small)
{
    size_t *used = are_small ? &values->small_cells.count : &values->cells.count;
    size_t first = *used;
    if (first + count > UINT32_MAX)
        out_of_memory();
    if (are_small)
        array_reserve(&values->small_cells, first + count);
    else
        array_reserve(&values->cells, first + count);
    *used += count;
    return (uint32_t)first;
}

void values_put_at(struct values *values, uint32_t slot, struct cells cells, uint32_t first,
                   bool are_small)
{
    array_extend(&values->ranges, (size_t)slot + 1);
    values->ranges.items[slot] =
        (struct cell_range){first, cells.count & MAX_CELLS_PER_SLOT, are_small};
    for (size_t i = 0; i < cells.count; i++) {
        if (are_small)
            values->small_cells.items[first + i] =
                make_small_cell(cells.at[i].column, cells.at[i].value);
        else
            values->cells.items[first + i] = cells.at[i];
    }
}

void values_put(struct values *values, uint32_t slot, const struct cell *cells, size_t count)
{
    struct cells all = {cells, count};
    bool are_small = cells_are_small(all);
    values_put_at(values, slot, all, values_allocate_cells(values, count, are_small), are_small);
}

double values_get(const struct values *values, uint32_t slot, uint32_t column)
{
    values_each (cell, values, slot)
        if (cell.column == column)
            return cell.value;
    return 0;
}

void values_free(struct values *values)
{
    array_free(&values->ranges);
    array_free(&values->cells);
    array_free(&values->small_cells);
}

void cell_sums_add(struct cell_sums *sums, uint32_t column, double value)
{
    array_extend(&sums->position_plus_one, (size_t)column + 1);
    uint32_t *position = &sums->position_plus_one.items[column];
    if (*position) {
        sums->cells.items[*position - 1].value += value;
        return;
    }
    array_push(&sums->cells, (struct cell){(uint16_t)column, value});
    *position = (uint32_t)sums->cells.count;
}

void cell_sums_add_slot(struct cell_sums *sums, const struct values *values, uint32_t slot)
{
    values_each (cell, values, slot)
        cell_sums_add(sums, cell.column, cell.value);
}

void cell_sums_put(struct cell_sums *sums, struct values *values, uint32_t slot)
{
    values_put(values, slot, sums->cells.items, sums->cells.count);
    cell_sums_clear(sums);
}

void cell_sums_clear(struct cell_sums *sums)
{
    array_each (cell, &sums->cells)
        sums->position_plus_one.items[cell->column] = 0;
    sums->cells.count = 0;
}

void cell_sums_free(struct cell_sums *sums)
{
    array_free(&sums->cells);
    array_free(&sums->position_plus_one);
}

void values_add(struct values *sum, const struct values *added)
{
    struct values result = {0};
    struct cell_sums sums = {0};
    for (uint32_t slot = 0; slot < sum->ranges.count || slot < added->ranges.count; slot++) {
        cell_sums_add_slot(&sums, sum, slot);
        cell_sums_add_slot(&sums, added, slot);
        cell_sums_put(&sums, &result, slot);
    }
    cell_sums_free(&sums);
    values_free(sum);
    *sum = result;
}
