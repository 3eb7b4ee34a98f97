#include "model/value_sums.h"

#include "base/array.h"
#include "model/values.h"

/* A slot that gains a cell has to move. A short slot takes the room that another has left, and a
 * long one doubles its capacity so that it moves rarely. */
static size_t room_for(size_t count)
{
    size_t room = 1;
    while (room < count)
        room *= 2;
    return count < FEW_CELLS ? count : room;
}

static void put_anew(struct value_sums *sums, uint32_t slot, struct cells cells, size_t room,
                     bool are_small)
{
    id_list *holes = room < FEW_CELLS ? &sums->holes[are_small][room] : NULL;
    uint32_t first =
        holes && holes->count ? array_pop(holes) : values_take_room(sums->values, room, are_small);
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
    bool has_room = slot < sums->has_room.count && sums->has_room.items[slot];
    if (are_small == old.are_small &&
        merged.count <= (has_room ? room_for(old.count) : old.count)) {
        values_put_at(values, slot, merged, old.first, are_small);
    } else {
        if (old.count < FEW_CELLS)
            array_push(&sums->holes[old.are_small][old.count], old.first);
        put_anew(sums, slot, merged, room_for(merged.count), are_small);
        if (merged.count >= FEW_CELLS) {
            array_extend(&sums->has_room, (size_t)slot + 1);
            sums->has_room.items[slot] = true;
        }
    }
    cell_sums_clear(&sums->merged);
}

/* The fast path, where the slot already has these columns in the same order. Both functions return
 * how many cells they could add. */
static size_t add_to_wide(struct cell *own, size_t known, struct cells cells)
{
    size_t done = 0;
    for (size_t at = 0; done < cells.count && at < known; at++)
        if (own[at].column == cells.at[done].column)
            own[at].value += cells.at[done++].value;
    return done;
}

static size_t add_to_small(struct small_cell *own, size_t known, struct cells cells)
{
    size_t done = 0;
    for (size_t at = 0; done < cells.count && at < known; at++)
        if (own[at].column == cells.at[done].column &&
            value_is_small(own[at].value + cells.at[done].value))
            own[at] = small_cell_of(own[at].column, own[at].value + cells.at[done++].value);
    return done;
}

void value_sums_add(struct value_sums *sums, uint32_t slot, struct cells cells)
{
    struct values *values = sums->values;
    struct cell_range range = values_range(values, slot);
    if (!range.count) {
        put_anew(sums, slot, cells, cells.count, cells_are_small(cells));
        return;
    }
    size_t done = range.are_small
                      ? add_to_small(values->small_cells.items + range.first, range.count, cells)
                      : add_to_wide(values->cells.items + range.first, range.count, cells);
    if (done < cells.count)
        merge_into_slot(sums, slot, (struct cells){cells.at + done, cells.count - done});
}

void value_sums_free(struct value_sums *sums)
{
    array_free(&sums->has_room);
    for (size_t count = 0; count < FEW_CELLS; count++) {
        array_free(&sums->holes[false][count]);
        array_free(&sums->holes[true][count]);
    }
    cell_sums_free(&sums->merged);
}
