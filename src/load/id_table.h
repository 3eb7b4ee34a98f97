/* Maps a file's ids to our own numbers. Lookups are a large part of reading, and nearly all ids are
 * small, so small ids index an array and the rest use a hash map. A zeroed table is empty. */
#pragma once

#include "base/array.h"
#include "base/index.h"

enum { ID_TABLE_SMALL = 1 << 20 };

struct id_table {
    id_list small_plus_one;
    struct map large;
};

/* Returns NO_ID if the id is not in the table. */
static inline uint32_t id_table_get(const struct id_table *table, uint64_t id)
{
    if (id < table->small_plus_one.count)
        return table->small_plus_one.items[id] - 1;
    return map_get(&table->large, id);
}

static inline void id_table_put(struct id_table *table, uint64_t id, uint32_t number)
{
    if (id >= ID_TABLE_SMALL) {
        map_put(&table->large, id, number);
        return;
    }
    array_extend(&table->small_plus_one, id + 1);
    table->small_plus_one.items[id] = number + 1;
}

static inline void id_table_free(struct id_table *table)
{
    array_free(&table->small_plus_one);
    map_free(&table->large);
}
