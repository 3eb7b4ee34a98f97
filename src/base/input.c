#include "base/input.h"

#include "base/limits.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { BLOCK_BYTES = 256 << 10 };

struct input input_for_path(const char *path, struct error *error, const struct progress *progress)
{
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    return (struct input){.path = path, .name = name, .error = error, .progress = progress};
}

bool input_open(struct input *input)
{
    if (input->stream || input->is_preloaded)
        return true;
    bool is_stdin = strcmp(input->path, "-") == 0;
    int fd = is_stdin ? dup(STDIN_FILENO) : open(input->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(input->error, "%s: %s", input->name, strerror(errno));

    *input = input_for_path(input->path, input->error, input->progress);
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        input->is_regular_file = !is_stdin;
        input->file_size = (uint64_t)status.st_size;
    }
    input->stream = gzdopen(fd, "rb");
    if (!input->stream)
        out_of_memory();
    return true;
}

void input_close(struct input *input)
{
    if (input->stream)
        gzclose(input->stream);
    free(input->buffer);
    input->stream = NULL;
    input->buffer = NULL;
    input->is_preloaded = false;
    input->start = input->end = input->capacity = 0;
}

/* Marks the end of the input, and fails unless the stream ended properly. gzread reports the end of
 * a truncated file like that of a complete one, so this asks gzerror. */
static void check_end_of_stream(struct input *input)
{
    int code;
    gzerror(input->stream, &code);
    if (code == Z_MEM_ERROR)
        out_of_memory();
    input->at_eof = true;
    input->is_truncated = code == Z_BUF_ERROR;
    if (code == Z_ERRNO)
        fail(input->error, "%s: %s", input->name, strerror(errno));
    else if (code != Z_OK && !(input->is_truncated && input->allows_truncation))
        fail_at_byte(input->error, input->name, input->unpacked_bytes, "the gzip data is %s",
                     input->is_truncated ? "truncated" : "damaged");
}

/* Refuses a gzip file that unpacks to an absurd size, and reports the progress. */
static bool check_size_and_report(struct input *input)
{
    z_off_t offset = gzoffset(input->stream);
    uint64_t packed = offset > 0 ? (uint64_t)offset : 0;
    bool gzipped = !gzdirect(input->stream);
    if (gzipped && offset < 0 && input->unpacked_bytes > LIMIT_UNPACKED_FROM_PIPE)
        return fail(input->error,
                    "%s: unpacks past the limit of %d GiB for a pipe; put zcat in front",
                    input->name, LIMIT_UNPACKED_FROM_PIPE >> 30);
    if (gzipped && offset >= 0 &&
        input->unpacked_bytes > LIMIT_UNPACKED_BYTES + packed * LIMIT_UNPACKED_RATIO)
        return fail(input->error, "%s: unpacks past the limit of %d MiB plus %d times its size",
                    input->name, LIMIT_UNPACKED_BYTES >> 20, LIMIT_UNPACKED_RATIO);
    double fraction = input->file_size ? (double)packed / (double)input->file_size : -1;
    return progress_report(input->progress, "reading", fraction, input->error);
}

static size_t read_block(struct input *input, void *bytes, size_t size)
{
    if (failed(input->error) || input->at_eof)
        return 0;
    int count = gzread(input->stream, bytes, size < BLOCK_BYTES ? (unsigned)size : BLOCK_BYTES);
    if (count <= 0) {
        check_end_of_stream(input);
        return 0;
    }
    input->unpacked_bytes += (uint64_t)count;
    return check_size_and_report(input) ? (size_t)count : 0;
}

/* How many bytes to read at a time. It is less for a small file, since a run may have thousands. */
static size_t choose_block_size(const struct input *input)
{
    enum { SLACK_BYTES = 4096 };
    bool is_small = input->stream && input->file_size && gzdirect(input->stream) &&
                    input->file_size + SLACK_BYTES < BLOCK_BYTES;
    return is_small ? input->file_size + SLACK_BYTES : BLOCK_BYTES;
}

/* Appends the next block to the buffer. False if no byte was added. Either way, the buffer then
 * exists and ends in a NUL. */
static bool fill_buffer(struct input *input)
{
    if (input->is_preloaded)
        return false;
    bool is_open = input_open(input);
    size_t unread = input->end - input->start;
    if (input->start)
        memmove(input->buffer, input->buffer + input->start, unread);
    size_t block_size = choose_block_size(input);
    if (!input->buffer || unread + block_size >= input->capacity) {
        input->capacity = 2 * unread + block_size + 1;
        input->buffer = reallocate(input->buffer, input->capacity, 1);
    }
    size_t count = is_open ? read_block(input, input->buffer + unread, block_size) : 0;
    input->start = 0;
    input->end = unread + count;
    input->buffer[input->end] = '\0';
    return count > 0;
}

static struct bytes buffered_bytes(const struct input *input)
{
    return (struct bytes){(unsigned char *)input->buffer + input->start, input->end - input->start};
}

struct bytes input_peek(struct input *input)
{
    if (input->start == input->end)
        fill_buffer(input);
    return buffered_bytes(input);
}

size_t input_read(struct input *input, void *bytes, size_t size)
{
    if (!input_open(input))
        return 0;
    size_t done = input->end - input->start < size ? input->end - input->start : size;
    if (done)
        memcpy(bytes, input->buffer + input->start, done);
    input->start += done;
    for (size_t count;
         done < size && (count = read_block(input, (char *)bytes + done, size - done));)
        done += count;
    return done;
}

bool input_preload(struct input *input, size_t max_bytes)
{
    while (input->end - input->start <= max_bytes && fill_buffer(input))
        continue;
    if (!input->at_eof || failed(input->error))
        return false;
    gzclose(input->stream);
    input->stream = NULL;
    input->is_preloaded = true;
    return true;
}

struct bytes input_read_all(struct input *input)
{
    while (fill_buffer(input))
        continue;
    struct bytes all = buffered_bytes(input);
    input->start = input->end;
    return all;
}

/* Reads until the buffer holds the whole next line, and returns its size without the newline.
 * Reading stops early once the line is longer than LIMIT_LINE_BYTES. */
static size_t buffer_line(struct input *input)
{
    size_t searched = 0;
    do {
        size_t size = input->end - input->start;
        if (size > searched) {
            const char *line = input->buffer + input->start;
            const char *newline = memchr(line + searched, '\n', size - searched);
            if (newline)
                return (size_t)(newline - line);
        }
        searched = size;
    } while (searched <= LIMIT_LINE_BYTES && fill_buffer(input));
    return searched;
}

char *input_read_line(struct input *input, size_t *size_out)
{
    size_t size = buffer_line(input);
    if (input->start == input->end || failed(input->error))
        return NULL;
    char *line = input->buffer + input->start;
    input->line++;
    input->line_lacks_newline = input->start + size == input->end;
    input->start += size + !input->line_lacks_newline;

    if (size > LIMIT_LINE_BYTES) {
        input_fail(input, "the line is longer than the limit of %d MiB", LIMIT_LINE_BYTES >> 20);
        return NULL;
    }
    if (memchr(line, '\0', size)) {
        input_fail(input, "a NUL byte in text: the file is damaged");
        return NULL;
    }
    while (size && line[size - 1] == '\r')
        size--;
    if (input->line == 1 && input->line_lacks_newline && memchr(line, '\r', size)) {
        input_fail(input, BARE_CR_MESSAGE);
        return NULL;
    }
    line[size] = '\0';
    /* Skip a UTF-8 byte order mark. */
    if (line[0] == '\xef' && strncmp(line, "\xef\xbb\xbf", 3) == 0) {
        line += 3;
        size -= 3;
    }
    if (size_out)
        *size_out = size;
    return line;
}
