/* Hashing: one open-addressing table of 32-bit ids, and a number map on top of it. */
#pragma once

#include "base/array.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define NO_ID UINT32_MAX

/* A hash table of the positions of records that the caller keeps in an array of its own. A zeroed
 * index is empty. */
struct index {
    struct index_entry {
        uint32_t hash;
        /* 0 marks an empty entry. */
        uint32_t id_plus_one;
    } * entries;
    uint32_t mask;  /* the size of `entries`, which is a power of two, minus 1 */
    uint32_t count; /* of the stored ids */
};

static inline uint32_t hash_bytes(const void *bytes, size_t size)
{
    const uint64_t multiplier = 0x9e3779b97f4a7c15U; /* 2^64 divided by the golden ratio */
    const char *at = bytes;
    uint64_t hash = size;
    uint64_t word;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    uint32_t last_four = 0;
    if (size >= sizeof last_four) {
        size -= sizeof last_four;
        memcpy(&last_four, at + size, sizeof last_four);
    }
    for (word = last_four; size; size--)
        word = word << 8 | (unsigned char)at[size - 1];
    return (uint32_t)((hash ^ word) * multiplier >> 32);
}

/* Iterates over the ids that are stored under a hash, and returns NO_ID after the last. Set *step
 * to 0 before the first call. */
static inline uint32_t index_next(const struct index *index, uint32_t hash, uint32_t *step)
{
    while (index->entries) {
        struct index_entry entry = index->entries[(hash + (*step)++) & index->mask];
        if (!entry.id_plus_one)
            break;
        if (entry.hash == hash)
            return entry.id_plus_one - 1;
    }
    return NO_ID;
}

void index_insert(struct index *index, uint32_t hash, uint32_t id);
/* Makes room for `count` ids in total, to avoid growing the table repeatedly. */
void index_reserve(struct index *index, size_t count);
void index_free(struct index *index);

/* Returns the id of the record whose first `key_size` bytes equal the key, which must have no
 * padding. If there is no such record, returns `new_id`. Unless `new_id` is NO_ID, that id is then
 * stored in the index, and the caller must add the record. */
static inline uint32_t index_lookup(struct index *index, const void *records, size_t record_size,
                                    const void *key, size_t key_size, uint32_t new_id)
{
    uint32_t hash = hash_bytes(key, key_size);
    uint32_t step = 0;
    for (uint32_t id; records && (id = index_next(index, hash, &step)) != NO_ID;)
        if (memcmp((const char *)records + id * record_size, key, key_size) == 0)
            return id;
    if (new_id != NO_ID)
        index_insert(index, hash, new_id);
    return new_id;
}

/* Finds *record in an ARRAY, or appends it, and returns its position. Records are equal if all
 * their fields before `first_non_key_field` are. */
#define index_intern(index, array, record, first_non_key_field)                                    \
    __extension__({                                                                                \
        uint32_t found_ = index_lookup(index, (array)->items, sizeof *(record), record,            \
                                       offsetof(__typeof__(*(record)), first_non_key_field),       \
                                       (uint32_t)(array)->count);                                  \
        if (found_ == (array)->count)                                                              \
            array_push(array, *(record));                                                          \
        assert((array)->items);                                                                    \
        found_;                                                                                    \
    })

struct map_pair {
    uint64_t key;
    uint32_t id;
};

/* A hash map from 64-bit numbers to ids. A zeroed map is empty. */
struct map {
    ARRAY(struct map_pair) pairs;
    struct index index;
};

static inline uint64_t map_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Returns NO_ID if the key is not in the map. */
uint32_t map_get(const struct map *map, uint64_t key);
void map_put(struct map *map, uint64_t key, uint32_t id);
void map_free(struct map *map);
