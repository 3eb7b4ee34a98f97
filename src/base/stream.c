#include "base/stream.h"

#include "base/memory.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { AHEAD_BYTES = 32 << 10, MAGIC_BYTES = 2, GZIP_WINDOW = 16 + MAX_WBITS };

struct stream {
    int file;
    int problem;  /* an errno */
    bool drained; /* the descriptor has no more */
    bool gzipped;
    enum stream_state state;
    uint64_t taken;
    z_stream zlib; /* its input is what is left of `ahead`, in a plain file too */
    unsigned char ahead[AHEAD_BYTES];
};

static size_t take(struct stream *stream, unsigned char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size && !stream->drained) {
        ssize_t count = read(stream->file, bytes + done, size - done);
        if (count < 0)
            stream->problem = errno;
        if (count > 0)
            done += (size_t)count;
        else
            stream->drained = true;
    }
    stream->taken += done;
    return done;
}

/* Whether this many bytes lie ahead. */
static bool look_ahead(struct stream *stream, unsigned wanted)
{
    z_stream *zlib = &stream->zlib;
    if (zlib->avail_in < wanted) {
        zlib->next_in = memmove(stream->ahead, zlib->next_in, zlib->avail_in);
        zlib->avail_in +=
            (unsigned)take(stream, stream->ahead + zlib->avail_in, AHEAD_BYTES - zlib->avail_in);
    }
    return zlib->avail_in >= wanted;
}

static bool gzip_follows(struct stream *stream)
{
    return look_ahead(stream, MAGIC_BYTES) &&
           memcmp(stream->zlib.next_in, "\x1f\x8b", MAGIC_BYTES) == 0;
}

struct stream *stream_open(int file)
{
    struct stream *stream = allocate(1, sizeof *stream);
    stream->file = file;
    stream->zlib.next_in = stream->ahead;
    stream->gzipped = gzip_follows(stream);
    if (stream->gzipped && inflateInit2(&stream->zlib, GZIP_WINDOW) != Z_OK)
        out_of_memory();
    return stream;
}

void stream_close(struct stream *stream)
{
    if (stream->gzipped)
        inflateEnd(&stream->zlib);
    close(stream->file);
    free(stream);
}

static size_t read_plain(struct stream *stream, unsigned char *bytes, unsigned size)
{
    z_stream *zlib = &stream->zlib;
    unsigned at_hand = zlib->avail_in < size ? zlib->avail_in : size;
    memcpy(bytes, zlib->next_in, at_hand);
    zlib->next_in += at_hand;
    zlib->avail_in -= at_hand;
    size_t done = at_hand + take(stream, bytes + at_hand, size - at_hand);
    if (done < size)
        stream->state = STREAM_ENDED;
    return done;
}

/* Gzip files may be joined. Whatever else follows one is ignored, as gzip itself does. */
static enum stream_state unpack_some(struct stream *stream)
{
    look_ahead(stream, 1);
    switch (inflate(&stream->zlib, Z_NO_FLUSH)) {
    case Z_OK:
        return STREAM_OPEN;
    case Z_STREAM_END:
        inflateReset(&stream->zlib);
        return gzip_follows(stream) ? STREAM_OPEN : STREAM_ENDED;
    case Z_BUF_ERROR:
        return STREAM_CUT;
    case Z_MEM_ERROR:
        out_of_memory();
    default:
        return STREAM_DAMAGED;
    }
}

size_t stream_read(struct stream *stream, void *bytes, unsigned size)
{
    if (!stream->gzipped)
        return read_plain(stream, bytes, size);
    stream->zlib.next_out = bytes;
    stream->zlib.avail_out = size;
    while (stream->zlib.avail_out && stream->state == STREAM_OPEN)
        stream->state = unpack_some(stream);
    return size - stream->zlib.avail_out;
}

enum stream_state stream_state(const struct stream *stream)
{
    errno = stream->problem;
    return stream->problem ? STREAM_UNREADABLE : stream->state;
}

uint64_t stream_taken(const struct stream *stream)
{
    return stream->taken;
}
