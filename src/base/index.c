#include "base/index.h"

#include "base/memory.h"

#include <stdlib.h>

enum { SMALLEST_MASK = 15 };

static void put_entry(struct index *index, struct index_entry entry)
{
    uint32_t at = entry.hash & index->mask;
    while (index->entries[at].id_plus_one)
        at = (at + 1) & index->mask;
    index->entries[at] = entry;
}

/* The table is kept at most two thirds full. */
static bool is_too_small(uint32_t mask, size_t count)
{
    return count > mask - mask / 3;
}

void index_reserve(struct index *index, size_t count)
{
    if (!is_too_small(index->mask, count))
        return;
    struct index old = *index;
    for (index->mask |= SMALLEST_MASK; is_too_small(index->mask, count);
         index->mask = 2 * index->mask + 1)
        if (index->mask == UINT32_MAX)
            out_of_memory();
    index->entries = allocate((size_t)index->mask + 1, sizeof *index->entries);
    for (size_t at = 0; old.entries && at <= old.mask; at++)
        if (old.entries[at].id_plus_one)
            put_entry(index, old.entries[at]);
    free(old.entries);
}

void index_insert(struct index *index, uint32_t hash, uint32_t id)
{
    if (is_too_small(index->mask, (size_t)index->count + 1))
        index_reserve(index, (size_t)index->count + 1);
    put_entry(index, (struct index_entry){hash, id + 1});
    index->count++;
}

void index_free(struct index *index)
{
    free(index->entries);
    *index = (struct index){0};
}

uint32_t map_get(const struct map *map, uint64_t key)
{
    uint32_t hash = hash_bytes(&key, sizeof key);
    uint32_t step = 0;
    for (uint32_t at; (at = index_next(&map->index, hash, &step)) != NO_ID;)
        if (map->pairs.items[at].key == key)
            return map->pairs.items[at].id;
    return NO_ID;
}

void map_put(struct map *map, uint64_t key, uint32_t id)
{
    struct map_pair pair = {key, id};
    uint32_t at = index_intern(&map->index, &map->pairs, &pair, id);
    map->pairs.items[at].id = id;
}

void map_free(struct map *map)
{
    array_free(&map->pairs);
    index_free(&map->index);
}
