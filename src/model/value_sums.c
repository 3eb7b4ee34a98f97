#include "model/value_sums.h"

#include "base/array.h"
#include "model/values.h"

/* A slot that gains a cell has to move. A short slot reuses space that another has left, and a long
 * one doubles its capacity so that it moves rarely. */
static size_t capacity_for(size_t count)
{
    size_t capacity = 1;
    while (capacity < count)
        capacity *= 2;
    return count < FEW_CELLS ? count : capacity;
}

static void put_in_new_space(struct value_sums *sums, uint32_t slot, struct cells cells,
                             size_t capacity, bool are_small)
{
    id_list *holes = capacity < FEW_CELLS ? &sums->holes[are_small][capacity] : NULL;
    uint32_t first = holes && holes->count
                         ? array_pop(holes)
                         : values_allocate_cells(sums->values, capacity, are_small);
    values_put_at(sums->values, slot, cells, first, are_small);
}

static void merge_into_slot(struct value_sums *sums, uint32_t slot, struct cells added)
{
    struct values *values = sums->values;
    cell_sums_add_slot(&sums->merged, values, slot);
    for (size_t i = 0; i < added.count; i++)
        cell_sums_add(&sums->merged, added.at[i].column, added.at[i].value);

    struct cells merged = {sums->merged.cells.items, sums->merged.cells.count};
    struct cell_range old = values_range(values, slot);
    bool are_small = old.are_small && cells_are_small(merged);
    bool has_spare_capacity =
        slot < sums->has_spare_capacity.count && sums->has_spare_capacity.items[slot];
    if (are_small == old.are_small &&
        merged.count <= (has_spare_capacity ? capacity_for(old.count) : old.count)) {
        values_put_at(values, slot, merged, old.first, are_small);
    } else {
        if (old.count < FEW_CELLS)
            array_push(&sums->holes[old.are_small][old.count], old.first);
        put_in_new_space(sums, slot, merged, capacity_for(merged.count), are_small);
        if (merged.count >= FEW_CELLS) {
            array_extend(&sums->has_spare_capacity, (size_t)slot + 1);
            sums->has_spare_capacity.items[slot] = true;
        }
    }
    cell_sums_clear(&sums->merged);
}

/* The fast path, where the slot already has these columns in the same order. Both functions return
 * how many cells they could add. */
static size_t add_to_full_cells(struct cell *stored, size_t stored_count, struct cells cells)
{
    size_t done = 0;
    for (size_t at = 0; done < cells.count && at < stored_count; at++)
        if (stored[at].column == cells.at[done].column)
            stored[at].value += cells.at[done++].value;
    return done;
}

static size_t add_to_small_cells(struct small_cell *stored, size_t stored_count, struct cells cells)
{
    size_t done = 0;
    for (size_t at = 0; done < cells.count && at < stored_count; at++)
        if (stored[at].column == cells.at[done].column &&
            value_is_small(stored[at].value + cells.at[done].value))
            stored[at] =
                make_small_cell(stored[at].column, stored[at].value + cells.at[done++].value);
    return done;
}

void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells)
{
    struct values *values = sums->values;
    struct cell_range range = values_range(values, slot);
    if (!range.count) {
        put_in_new_space(sums, slot, cells, cells.count, cells_are_small(cells));
        return;
    }
    size_t done =
        range.are_small
            ? add_to_small_cells(values->small_cells.items + range.first, range.count, cells)
            : add_to_full_cells(values->cells.items + range.first, range.count, cells);
    if (done < cells.count)
        merge_into_slot(sums, slot, (struct cells){cells.at + done, cells.count - done});
}

void value_sums_free(struct value_sums *sums)
{
    array_free(&sums->has_spare_capacity);
    for (size_t count = 0; count < FEW_CELLS; count++) {
        array_free(&sums->holes[false][count]);
        array_free(&sums->holes[true][count]);
    }
    cell_sums_free(&sums->merged);
}
