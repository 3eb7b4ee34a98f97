#include "model/values.h"

#include "base/memory.h"

#include <string.h>

void values_put(struct values *values, uint32_t slot, const struct cell *cells, size_t count)
{
    size_t first = values->cells.count;
    if (first + count > UINT32_MAX)
        out_of_memory();
    array_extend(&values->ranges, (size_t)slot + 1);
    values->ranges.items[slot] = (struct cell_range){(uint32_t)first, (uint16_t)count};
    if (!count)
        return;
    array_reserve(&values->cells, first + count);
    memcpy(values->cells.items + first, cells, count * sizeof *cells);
    values->cells.count += count;
}

double values_get(const struct values *values, uint32_t slot, uint32_t column)
{
    struct cells cells = values_of(values, slot);
    for (size_t i = 0; i < cells.count; i++)
        if (cells.at[i].column == column)
            return cells.at[i].value;
    return 0;
}

void values_free(struct values *values)
{
    array_free(&values->ranges);
    array_free(&values->cells);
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
    const struct values *terms[] = {sum, added};
    struct values whole = {0};
    struct cell_sums sums = {0};
    for (uint32_t slot = 0; slot < sum->ranges.count || slot < added->ranges.count; slot++) {
        for (size_t term = 0; term < COUNT_OF(terms); term++) {
            struct cells cells = values_of(terms[term], slot);
            for (size_t i = 0; i < cells.count; i++)
                cell_sums_add(&sums, cells.at[i].column, cells.at[i].value);
        }
        cell_sums_put(&sums, &whole, slot);
    }
    cell_sums_free(&sums);
    values_free(sum);
    *sum = whole;
}

/* A slot that grows moves. Small ones fill each other's holes; large ones double their room. */
static size_t room_for(size_t count)
{
    size_t room = 1;
    while (room < count)
        room *= 2;
    return count < FEW_CELLS ? count : room;
}

static void put_anew(struct value_sums *sums, uint32_t slot, struct cells cells)
{
    struct values *values = sums->values;
    if (cells.count >= FEW_CELLS || !sums->holes[cells.count].count) {
        values_put(values, slot, cells.at, cells.count);
        return;
    }
    uint32_t first = array_pop(&sums->holes[cells.count]);
    array_extend(&values->ranges, (size_t)slot + 1);
    values->ranges.items[slot] = (struct cell_range){first, (uint16_t)cells.count};
    memcpy(values->cells.items + first, cells.at, cells.count * sizeof *cells.at);
}

static void merge_into_slot(struct value_sums *sums, uint32_t slot, struct cells added)
{
    struct values *values = sums->values;
    struct cells known = values_of(values, slot);
    for (size_t i = 0; i < known.count; i++)
        cell_sums_add(&sums->merged, known.at[i].column, known.at[i].value);
    for (size_t i = 0; i < added.count; i++)
        cell_sums_add(&sums->merged, added.at[i].column, added.at[i].value);

    struct cells merged = {sums->merged.cells.items, sums->merged.cells.count};
    struct cell_range *range = &values->ranges.items[slot];
    bool has_room = slot < sums->has_room.count && sums->has_room.items[slot];
    if (merged.count <= (has_room ? room_for(known.count) : known.count)) {
        memcpy(values->cells.items + range->first, merged.at, merged.count * sizeof *merged.at);
        range->count = (uint16_t)merged.count;
    } else {
        if (known.count < FEW_CELLS)
            array_push(&sums->holes[known.count], range->first);
        put_anew(sums, slot, merged);
        if (merged.count >= FEW_CELLS) {
            array_extend(&values->cells,
                         values->cells.count + room_for(merged.count) - merged.count);
            array_extend(&sums->has_room, (size_t)slot + 1);
            sums->has_room.items[slot] = true;
        }
    }
    cell_sums_clear(&sums->merged);
}

void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells)
{
    struct values *values = sums->values;
    size_t known = values_of(values, slot).count;
    if (!known) {
        put_anew(sums, slot, cells);
        return;
    }
    /* Mostly the columns are there already, and in the same order. */
    struct cell *own = values->cells.items + values->ranges.items[slot].first;
    size_t done = 0;
    for (size_t at = 0; done < cells.count && at < known; at++)
        if (own[at].column == cells.at[done].column)
            own[at].value += cells.at[done++].value;
    if (done < cells.count)
        merge_into_slot(sums, slot, (struct cells){cells.at + done, cells.count - done});
}

void value_sums_free(struct value_sums *sums)
{
    array_free(&sums->has_room);
    for (size_t count = 0; count < FEW_CELLS; count++)
        array_free(&sums->holes[count]);
    cell_sums_free(&sums->merged);
}
