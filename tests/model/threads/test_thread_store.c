/* Packed cells come back as they were given, by thread and by slot. */
#include "base/index.h"
#include "model/threads/thread_store.h"
#include "model/values.h"
#include "tests/support/ask.h"

#include <stdlib.h>

enum { THREADS = 300, SLOTS = 1000, COLUMNS = 3 }; /* enough for several bands */

static double value_at(uint32_t thread, uint32_t slot, uint32_t column)
{
    static const double kinds[] = {0,     1,       255,    256, 0x1p53 - 1, 0x1p53,       1e300,
                                   0.001, 1234.56, 1. / 3, -7,  -0.25,      0x1p37 - 0.5, 5e-324};
    return kinds[(thread + 3 * slot + column) % COUNT_OF(kinds)];
}

static struct thread_store *filled_store(void)
{
    struct thread_store *store = thread_store_new();
    for (uint32_t thread = 0; thread < THREADS; thread++)
        for (uint32_t slot = SLOTS; slot--;)
            for (uint32_t column = 0; column < COLUMNS; column++)
                thread_store_add_cell(store, thread, slot, column, value_at(thread, slot, column));
    return store;
}

Test(thread_store, a_thread_comes_back_to_the_last_bit_and_in_order)
{
    struct thread_store *store = filled_store();
    for (uint32_t turn = 0; turn < THREADS; turn += 7) {
        uint32_t thread = turn * 11 % THREADS;
        const thread_cell_list *cells = thread_store_cells(store, thread);
        cr_assert_eq(cells->count, (size_t)SLOTS * COLUMNS);
        size_t wrong = 0;
        array_each (cell, cells)
            wrong += cell->slot != (cell - cells->items) / COLUMNS ||
                     cell->value != value_at(thread, cell->slot, cell->column);
        cr_assert_eq(wrong, 0);
    }
    thread_store_free(store);
}

Test(thread_store, slots_and_threads_can_be_renumbered)
{
    struct thread_store *store = filled_store();
    uint32_t slots[SLOTS];
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        slots[slot] = slot == 4 || slot == 900 ? 2000 : NO_ID;
    uint32_t threads[THREADS];
    for (uint32_t thread = 0; thread < THREADS; thread++)
        threads[thread] = THREADS - 1 - thread;
    thread_store_renumber_slots(store, slots);
    thread_store_reorder_threads(store, threads);

    double sums[THREADS] = {0};
    thread_store_add_per_thread(store, 2000, 1, sums);
    thread_store_add_per_thread(store, 5, 1, sums);
    for (uint32_t thread = 0; thread < THREADS; thread++)
        cr_assert_eq(sums[threads[thread]], value_at(thread, 4, 1) + value_at(thread, 900, 1));
    thread_store_free(store);
}
