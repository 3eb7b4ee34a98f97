/* A file is made of chunks of one size. Each has a header and then records, which start with their
 * type and their size. */
#include "load/otf2/file_end.h"

#include "base/limits.h"

#include <string.h>

/* A chunk's header has a byte order mark, and at FIRST_EVENT_AT the number of its first event. A
 * record whose size byte is LONG_SIZE has its real size in the next 8 bytes. */
enum { BIG_ENDIAN_MARK = 0x23, FIRST_EVENT_AT = 2, HEADER_BYTES = 18, LONG_SIZE = 0xff };
/* Types of records. A TIME or ATTRIBUTES record is only a part of the event that follows. */
enum { END_OF_CHUNK = 0, END_OF_FILE = 2, TIME = 5, ATTRIBUTES = 6 };

static enum byte_order read_byte_order(struct bytes chunk)
{
    return chunk.at[1] == BIG_ENDIAN_MARK ? ENDIAN_BIG : ENDIAN_LITTLE;
}

/* Enter, Leave and some events of MPI requests hold a single number, whose length byte takes the
 * place of the record's size. There, LONG_SIZE means an undefined number, and no bytes follow. */
static bool holds_one_number(unsigned char type)
{
    enum { ENTER = 12, LEAVE = 13 };
    enum { ISEND_COMPLETE = 16, IRECV_REQUEST = 17, REQUEST_TEST = 20, REQUEST_CANCELLED = 21 };
    return type == ENTER || type == LEAVE || type == ISEND_COMPLETE || type == IRECV_REQUEST ||
           type == REQUEST_TEST || type == REQUEST_CANCELLED;
}

/* Returns the size of the record at this offset, or 0 if it is truncated. */
static uint64_t record_size(struct bytes chunk, size_t at, bool is_event_file)
{
    const unsigned char *record = chunk.at + at;
    uint64_t head = 2;
    uint64_t body = 0;
    if (!bytes_in_bounds(chunk, at, head, 1))
        return 0;
    if (is_event_file && *record == TIME) {
        head = 1; /* a timestamp has no size byte */
        body = 8;
    } else if (record[1] != LONG_SIZE) {
        body = record[1];
    } else if (!is_event_file || !holds_one_number(*record)) {
        head += 8;
        if (!bytes_in_bounds(chunk, at, head, 1))
            return 0;
        body = read_unsigned(record + 2, 8, read_byte_order(chunk));
    }
    return bytes_in_bounds(chunk, at + head, body, 1) ? head + body : 0;
}

/* A file is whole if its last chunk has the end mark. Otherwise this counts the file's complete
 * events. A chunk does not tell how many definitions came before it, so none of those are safe. */
static struct file_end end_of_last_chunk(struct bytes chunk, bool is_event_file)
{
    uint64_t first_event = read_unsigned(chunk.at + FIRST_EVENT_AT, 8, read_byte_order(chunk));
    uint64_t records = first_event ? first_event - 1 : 0;
    for (size_t at = HEADER_BYTES; at < chunk.size && chunk.at[at] != END_OF_CHUNK;) {
        if (chunk.at[at] == END_OF_FILE)
            return (struct file_end){true, UINT64_MAX};
        uint64_t size = record_size(chunk, at, is_event_file);
        if (!size)
            break;
        records += chunk.at[at] != TIME && chunk.at[at] != ATTRIBUTES;
        at += size;
    }
    return (struct file_end){false, is_event_file ? records : 0};
}

struct file_end otf2_file_end(const char *path, uint64_t chunk_size, bool is_event_file)
{
    struct bytes file = {0};
    if (!chunk_size || !bytes_map(&file, path, &(struct error){0}))
        return (struct file_end){true, LIMIT_VALUES};
    struct file_end end = {0};
    if (file.size >= HEADER_BYTES) {
        size_t last = (file.size - HEADER_BYTES) / chunk_size * chunk_size;
        end = end_of_last_chunk((struct bytes){file.at + last, file.size - last}, is_event_file);
    }
    /* No record is smaller than a byte. */
    end.max_records = end.max_records < file.size ? end.max_records : file.size;
    bytes_unmap(&file);
    return end;
}

/* Returns whether the anchor goes on after these strings, as a whole anchor does. */
static bool skip_strings(struct bytes anchor, size_t *at, uint64_t count)
{
    for (; count && *at < anchor.size; count--)
        *at += strnlen((const char *)anchor.at + *at, anchor.size - *at) + 1;
    return *at < anchor.size;
}

/* An anchor has a header of fixed size and then three strings. From version 2 on, a count of
 * properties follows, and two strings for each. */
bool otf2_anchor_is_whole(struct bytes anchor)
{
    enum { VERSION_AT = 7, STRINGS_AT = 46 };
    size_t at = STRINGS_AT;
    if (!skip_strings(anchor, &at, 3))
        return false;
    if (anchor.at[VERSION_AT] < 2)
        return true;
    if (!bytes_in_bounds(anchor, at, 1, 4))
        return false;
    uint64_t properties = read_unsigned(anchor.at + at, 4, read_byte_order(anchor));
    at += 4;
    return skip_strings(anchor, &at, 2 * properties);
}
