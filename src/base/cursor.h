/* Reads binary data from front to back. A read past the end gives zeros and sets `overran`, so a
 * caller can check once after many reads. */
#pragma once

#include "base/bytes.h"

#include <stdbool.h>
#include <stdint.h>

struct cursor {
    struct bytes remaining;
    enum byte_order order;
    bool overran;
};

/* Consumes `count` items of `size` bytes each, and returns their bytes. */
static inline struct bytes cursor_read_items(struct cursor *cursor, uint64_t count, size_t size)
{
    if (count > cursor->remaining.size || count * size > cursor->remaining.size) {
        cursor->overran = true;
        count = cursor->remaining.size = 0;
    }
    struct bytes bytes = {cursor->remaining.at, (size_t)count * size};
    cursor->remaining.at += bytes.size;
    cursor->remaining.size -= bytes.size;
    return bytes;
}

/* Consumes `count` items of `size` bytes each, and returns a cursor over just those. */
static inline struct cursor cursor_read_nested(struct cursor *cursor, uint64_t count, size_t size)
{
    return (struct cursor){cursor_read_items(cursor, count, size), cursor->order, false};
}

/* Reads an unsigned number of `width` bytes. One of more than 8 bytes is skipped, and read as 0. */
static inline uint64_t cursor_read_uint(struct cursor *cursor, size_t width)
{
    struct bytes bytes = cursor_read_items(cursor, 1, width);
    if (!bytes.size || width > sizeof(uint64_t))
        return 0;
    /* Each call has a constant byte order, so that the compiler can use a single load. */
    return cursor->order == ENDIAN_LITTLE ? read_unsigned(bytes.at, width, ENDIAN_LITTLE)
                                          : read_unsigned(bytes.at, width, ENDIAN_BIG);
}

static inline uint64_t cursor_read_u64(struct cursor *cursor)
{
    return cursor_read_uint(cursor, sizeof(uint64_t));
}

static inline uint32_t cursor_read_u32(struct cursor *cursor)
{
    return (uint32_t)cursor_read_uint(cursor, sizeof(uint32_t));
}

static inline uint16_t cursor_read_u16(struct cursor *cursor)
{
    return (uint16_t)cursor_read_uint(cursor, sizeof(uint16_t));
}

static inline void skip_bytes(struct cursor *cursor, uint64_t count)
{
    cursor_read_items(cursor, count, 1);
}

static inline void skip_u64s(struct cursor *cursor, uint64_t count)
{
    cursor_read_items(cursor, count, sizeof(uint64_t));
}

static inline bool has_bit(uint64_t bits, unsigned bit)
{
    return bits >> bit & 1;
}
