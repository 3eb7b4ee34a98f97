/* Groups the records of an array by one 32-bit field, as a counting sort does. A group lists the
 * positions of its records in ascending order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct buckets {
    uint32_t *first; /* by key: where its group starts in `ids`; an extra entry marks the end */
    uint32_t *ids;   /* the positions of the records, group after group */
};

/* A read-only slice of an array of ids. */
struct ids {
    const uint32_t *at;
    uint32_t count;
};

/* Groups an ARRAY by a field. Records whose key is key_count or more are left out. */
#define buckets_by(array, field, key_count)                                                        \
    buckets_build((array)->items, (array)->count, sizeof *(array)->items,                          \
                  offsetof(__typeof__(*(array)->items), field), key_count)

struct buckets buckets_build(const void *records, size_t count, size_t record_size,
                             size_t key_offset, size_t key_count);
void buckets_free(struct buckets *buckets);

static inline struct ids buckets_get(const struct buckets *buckets, uint32_t key)
{
    uint32_t first = buckets->first[key];
    return (struct ids){buckets->ids + first, buckets->first[key + 1] - first};
}
