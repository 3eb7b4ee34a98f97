/* However a slot is stored, its cells come back to the last bit. */
#include "base/memory.h"
#include "model/value_sums.h"
#include "model/values.h"
#include "tests/support/ask.h"
#include "tests/support/dice.h"

#include <math.h>

static const double edges[] = {0,      1,   0x1p24 - 1, 0x1p24, 0x1p24 - 0.5, -0.0,   -1,
                               0x1p32, 0.5, 5e-324,     NAN,    INFINITY,     -0x1p31};

static bool is_same(double a, double b)
{
    return (isnan(a) && isnan(b)) || (a == b && signbit(a) == signbit(b));
}

Test(values, cells_at_the_edge_of_being_small_come_back)
{
    static const uint16_t columns[] = {1, 255, 256, 20000};
    struct values values = {0};
    uint32_t slot = 0;
    for (size_t c = 0; c < COUNT_OF(columns); c++) {
        for (size_t v = 0; v < COUNT_OF(edges); v++, slot++) {
            values_put(&values, slot, (struct cell[]){{CALLS_COLUMN, 7}, {columns[c], edges[v]}},
                       2);
            cr_assert_eq(values_range(&values, slot).count, 2);
            cr_assert_eq(values_get(&values, slot, CALLS_COLUMN), 7);
            cr_assert(is_same(values_get(&values, slot, columns[c]), edges[v]), "%g", edges[v]);
            cr_assert_eq(values_range(&values, slot).are_small, c < 2 && v < 3);
        }
    }
    cr_assert_not(values_has(&values, slot));
    values_free(&values);
}

enum { SLOTS = 200, COLUMNS = 40 };

static size_t roll_cells(uint64_t *seed, uint32_t slot, struct cell *cells)
{
    size_t count = 0;
    uint32_t first = roll(seed, COLUMNS);
    for (uint32_t step = 0; step <= slot % COLUMNS; step++) {
        double value = roll(seed, 400) ? roll(seed, slot % 3 ? 100 : 1 << 22) : -0.25;
        if (!roll(seed, 4))
            cells[count++] =
                (struct cell){(uint16_t)((first + step) % (slot % COLUMNS + 1)), value};
    }
    return count;
}

Test(values, sums_equal_a_plain_table_while_slots_grow_and_widen)
{
    static double expected[SLOTS][COLUMNS];
    uint64_t seed = 1;
    struct values values = {0};
    struct value_sums sums = {.values = &values};
    for (int turn = 0; turn < 30 * SLOTS; turn++) {
        uint32_t slot = roll(&seed, SLOTS);
        struct cell cells[COLUMNS];
        size_t count = roll_cells(&seed, slot, cells);
        value_sums_add(&sums, slot, (struct cells){cells, count});
        for (size_t i = 0; i < count; i++)
            expected[slot][cells[i].column] += cells[i].value;
    }
    value_sums_free(&sums);
    size_t small_slots = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        double found[COLUMNS] = {0};
        values_each (cell, &values, slot)
            found[cell.column] += cell.value;
        for (size_t column = 0; column < COLUMNS; column++)
            cr_assert_eq(found[column], expected[slot][column], "slot %u", slot);
        small_slots += values_range(&values, slot).are_small;
    }
    cr_assert(small_slots > SLOTS / 5 && small_slots < SLOTS * 4 / 5, "%zu", small_slots);
    values_free(&values);
}

Test(values, sums_survive_slots_that_grow_in_turns)
{
    enum { WIDTH = 3 * FEW_CELLS };
    struct values values = {0};
    struct value_sums sums = {.values = &values};
    for (uint32_t step = 0; step < 2 * WIDTH; step++)
        for (uint32_t slot = 0; slot < WIDTH && slot <= step; slot++)
            value_sums_add(
                &sums, slot,
                (struct cells){&(struct cell){(uint16_t)((step - slot) % WIDTH), slot + 1}, 1});
    for (uint32_t slot = 0; slot < WIDTH; slot++)
        for (uint32_t column = 0; column < WIDTH; column++)
            cr_assert_eq(values_get(&values, slot, column),
                         (slot + 1) * (column + slot < WIDTH ? 2 : 1));
    value_sums_free(&sums);
    values_free(&values);
}
