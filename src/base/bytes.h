/* Binary data: ranges of bytes, reading numbers from them, and mapping files into memory. */
#pragma once

#include "base/error.h"

#include <string.h>

struct bytes {
    const unsigned char *at;
    size_t size;
};

enum byte_order { ENDIAN_LITTLE, ENDIAN_BIG };

/* Whether `count` records of `size` bytes fit from `offset` on. The check cannot overflow. */
static inline bool bytes_in_bounds(struct bytes bytes, uint64_t offset, uint64_t count,
                                   uint64_t size)
{
    return offset <= bytes.size && (!size || count <= (bytes.size - offset) / size);
}

static inline bool bytes_start_with(struct bytes bytes, const char *magic)
{
    size_t size = strlen(magic);
    return bytes.size >= size && memcmp(bytes.at, magic, size) == 0;
}

/* Reads an unsigned number of 1 to 8 bytes, at any alignment. */
static inline uint64_t read_unsigned(const unsigned char *at, size_t width, enum byte_order order)
{
    uint64_t value = 0;
#if __GNUC__ >= 8 || defined __clang__
#pragma GCC unroll 8
#endif
    for (size_t i = 0; i < width; i++)
        value |= (uint64_t)at[i] << 8 * (order == ENDIAN_BIG ? width - 1 - i : i);
    return value;
}

static inline double read_double(const unsigned char *at, enum byte_order order)
{
    uint64_t bits = read_unsigned(at, sizeof bits, order);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Maps a regular file for reading. */
bool bytes_map(struct bytes *bytes, const char *path, struct error *error);
/* Does nothing for a zeroed or empty range. */
void bytes_unmap(struct bytes *bytes);
