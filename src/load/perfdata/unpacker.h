/* Decompresses the records of `perf record -z`. Each file is one zstd stream. */
#pragma once

#include "base/array.h"
#include "load/perfdata/record.h"

/* A zeroed one is ready. */
struct unpacker {
    struct ZSTD_DCtx_s *stream;
    ARRAY(unsigned char) plain; /* the decompressed bytes */
    size_t used;                /* how many of them have been read */
};

/* Reads the next record into `inner` from the compressed body of `outer`, and advances that body.
 * `inner` is valid until the next call. Returns false on failure, or if more input is needed, since
 * a record may continue in the next compressed one. */
bool unpacker_next(struct unpacker *unpacker, struct record *outer, struct record *inner,
                   struct error *error);

static inline bool unpacker_has_unread_bytes(const struct unpacker *unpacker)
{
    return unpacker->used < unpacker->plain.count;
}

void unpacker_free(struct unpacker *unpacker);
