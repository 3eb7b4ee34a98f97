/* The bytes behind a file descriptor, unpacked if they are gzipped. zlib's gzread does the same,
 * but cannot tell how much it has taken from a pipe, and so how far that has swollen. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum stream_state { STREAM_OPEN, STREAM_ENDED, STREAM_CUT, STREAM_DAMAGED, STREAM_UNREADABLE };

/* Takes over the descriptor. */
struct stream *stream_open(int file);
void stream_close(struct stream *stream);

/* Fewer bytes than asked for means that it is no longer open. */
size_t stream_read(struct stream *stream, void *bytes, unsigned size);

/* If it is unreadable, this also sets errno. */
enum stream_state stream_state(const struct stream *stream);

/* The bytes taken from the descriptor so far. */
uint64_t stream_taken(const struct stream *stream);
