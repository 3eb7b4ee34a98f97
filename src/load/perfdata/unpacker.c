#include "load/perfdata/unpacker.h"

#include "base/memory.h"

#ifdef HAVE_ZSTD
#include "base/cursor.h"
#include "base/error.h"
#include <string.h>
#include <zstd.h>

/* Decompresses more bytes after those that are still unread. Returns false if `outer` has no more,
 * or is damaged. */
static bool unpack_more(struct unpacker *unpacker, struct record *outer, struct error *error)
{
    enum { CHUNK_BYTES = 256 << 10 };
    if (!unpacker->stream && !(unpacker->stream = ZSTD_createDStream()))
        out_of_memory();
    size_t kept = unpacker->plain.count - unpacker->used;
    array_reserve(&unpacker->plain, kept + CHUNK_BYTES);
    memmove(unpacker->plain.items, unpacker->plain.items + unpacker->used, kept);

    ZSTD_inBuffer packed = {outer->body.remaining.at, outer->body.remaining.size, 0};
    ZSTD_outBuffer plain = {unpacker->plain.items, kept + CHUNK_BYTES, kept};
    size_t status = ZSTD_decompressStream(unpacker->stream, &plain, &packed);
    skip_bytes(&outer->body, packed.pos);
    unpacker->used = 0;
    unpacker->plain.count = plain.pos;
    if (ZSTD_isError(status))
        return record_fail(outer, error, "the zstd data is damaged: %s", ZSTD_getErrorName(status));
    return plain.pos > kept || packed.pos;
}

static void end_stream(struct unpacker *unpacker)
{
    ZSTD_freeDStream(unpacker->stream);
}
#else
static bool unpack_more(struct unpacker *unpacker, struct record *outer, struct error *error)
{
    (void)unpacker;
    return fail(error,
                "%s: recorded with -z, but this proftree was built without libzstd; run: "
                "perf script -i %s | proftree -",
                outer->file, outer->file);
}

static void end_stream(struct unpacker *unpacker)
{
    (void)unpacker;
}
#endif

bool unpacker_next(struct unpacker *unpacker, struct record *outer, struct record *inner,
                   struct error *error)
{
    *inner = *outer;
    do {
        if (!unpacker_has_unread_bytes(unpacker))
            continue;
        struct cursor plain = {
            {unpacker->plain.items, unpacker->plain.count}, outer->body.order, false};
        skip_bytes(&plain, unpacker->used);
        enum record_status status = take_record(&plain, inner);
        if (status == RECORD_DAMAGED || inner->type == RECORD_TRACING_DATA)
            return record_fail(outer, error,
                               "damaged: the compressed data holds an invalid record");
        unpacker->used = unpacker->plain.count - plain.remaining.size;
        if (status == RECORD_COMPLETE)
            return true;
    } while (unpack_more(unpacker, outer, error));
    return false;
}

void unpacker_free(struct unpacker *unpacker)
{
    end_stream(unpacker);
    array_free(&unpacker->plain);
}
