/* Reads a file, a pipe or standard input, gzipped or not, as bytes or as lines. A read that fails
 * sets the error and then looks like the end of the file, so check failed() after a loop. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/progress.h"

#include <string.h>

struct input {
    const char *path; /* "-" is standard input */
    const char *name; /* the path as messages show it */
    struct error *error;
    const struct progress *progress;

    bool is_regular_file;    /* it can be closed and opened again; false for standard input */
    uint64_t file_size;      /* in bytes, before unpacking; 0 for a pipe */
    uint64_t line;           /* the number of the last line read */
    bool line_lacks_newline; /* the last line read did not end in a newline */
    /* If the caller sets this, a truncated gzip stream sets `is_truncated` and is not an error. */
    bool allows_truncation;
    bool is_truncated;

    struct gzFile_s *stream;
    char *buffer;
    size_t start, end, capacity; /* the unread bytes of `buffer` are from `start` up to `end` */
    uint64_t unpacked_bytes;     /* how many have been read from `stream` */
    bool at_eof;                 /* `stream` has ended, but `buffer` may still have unread bytes */
    bool is_preloaded;           /* input_preload has buffered the whole file and closed `stream` */
};

/* Returns an input that is not yet open. The path must outlive the input. */
struct input input_for_path(const char *path, struct error *error, const struct progress *progress);

/* Does nothing if the input is open. A regular file that was closed starts again at byte 0.
 * Opening resets the flags, so set `allows_truncation` afterwards. */
bool input_open(struct input *input);
void input_close(struct input *input);

/* Returns the buffered bytes without consuming them. If there are none, it first reads the next 256
 * KiB, or what is left. A NUL follows the bytes. */
struct bytes input_peek(struct input *input);

/* Returns the number of bytes read, which is less than `size` only at the end or on failure. */
size_t input_read(struct input *input, void *bytes, size_t size);

/* Buffers the whole file without consuming it, and closes its descriptor. False if that fails, or
 * if the file has more than `max_bytes` bytes. */
bool input_preload(struct input *input, size_t max_bytes);

/* Returns the rest of the input, followed by a NUL. It is valid until the input is closed. */
struct bytes input_read_all(struct input *input);

/* Returns the next line without its LF, CRLF or byte order mark, or NULL at the end. The caller may
 * change the line, which is valid until the next read. A NUL byte in a line is an error. `size` may
 * be NULL. */
char *input_read_line(struct input *input, size_t *size);

#define BARE_CR_MESSAGE "lines end in CR alone; turn a bare CR into LF with: tr '\\r' '\\n'"
#define COLOUR_CODES_MESSAGE                                                                       \
    "terminal colour codes in the text; remove them with: sed 's/\\x1b\\[[0-9;]*m//g'"

static inline bool has_colour_codes(const char *text)
{
    return strstr(text, "\033[") != NULL;
}

/* Fails with the file's name and the number of the last line read. */
#define input_fail(input, ...)                                                                     \
    fail_at_line((input)->error, (input)->name, (input)->line, __VA_ARGS__)
