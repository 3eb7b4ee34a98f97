/* The records inside those that `perf record -z` compresses: one zstd stream for each file. */
#pragma once

#include "base/array.h"
#include "load/perfdata/record.h"

/* A zeroed one is ready. */
struct unpacker {
    struct ZSTD_DCtx_s *stream;
    ARRAY(unsigned char) plain;
    size_t used; /* of `plain` */
};

/* Gives the next record inside `outer`, whose body it uses up. The record is valid until the next
 * call. False on failure, and when more is needed: a record may go on in the next outer one. */
bool unpacker_next(struct unpacker *unpacker, struct record *outer, struct record *inner,
                   struct error *error);

static inline bool unpacker_is_amid_record(const struct unpacker *unpacker)
{
    return unpacker->used < unpacker->plain.count;
}

void unpacker_free(struct unpacker *unpacker);
