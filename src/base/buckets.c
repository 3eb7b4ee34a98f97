#include "base/buckets.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static uint32_t key_at(const void *records, size_t offset)
{
    uint32_t key;
    memcpy(&key, (const char *)records + offset, sizeof key);
    return key;
}

struct buckets buckets_build(const void *records, size_t count, size_t record_size,
                             size_t key_offset, size_t key_count)
{
    /* The count of a key goes to first[key + 2]. After summing, first[key + 1] is where the key's
     * next id goes, and filling advances it to the start of the following key. */
    uint32_t *first = allocate(key_count + 2, sizeof *first);
    for (size_t id = 0; id < count; id++) {
        size_t key = key_at(records, id * record_size + key_offset);
        if (key < key_count)
            first[key + 2]++;
    }
    for (size_t key = 0; key < key_count; key++)
        first[key + 2] += first[key + 1];

    uint32_t *ids = allocate(first[key_count + 1], sizeof *ids);
    for (size_t id = 0; id < count; id++) {
        size_t key = key_at(records, id * record_size + key_offset);
        if (key < key_count)
            ids[first[key + 1]++] = (uint32_t)id;
    }
    return (struct buckets){first, ids};
}

void buckets_free(struct buckets *buckets)
{
    free(buckets->first);
    free(buckets->ids);
    *buckets = (struct buckets){0};
}
