#include "load/gmon/records.h"

#include "base/error.h"
#include "load/formats.h"

#include <inttypes.h>
#include <string.h>

enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };
enum { TAGGED_HEADER_BYTES = 20, DIMENSION_BYTES = 15, SPROF_VERSION = 0x1ffff };
enum { BSD44_VERSION = 0x51879, BSD44_EXTRA_BYTES = 20, OLD_BSD_RATE = 100 };
enum { BIN_BYTES = 2 };

/* One attempt to read a file, in one layout. */
struct reader {
    struct bytes file;
    const char *name;
    struct records records;
    size_t at, record_start;
    size_t valid_bytes; /* how far the file parsed, to choose among failed attempts */
    struct error error;
};

#define reader_fail(reader, ...)                                                                   \
    fail_at_byte(&(reader)->error, (reader)->name, (reader)->record_start, __VA_ARGS__)

static bool require_bytes(struct reader *reader, uint64_t count, size_t size, const char *what)
{
    return bytes_in_bounds(reader->file, reader->at, count, size) ||
           reader_fail(reader, "truncated: the file ends inside %s", what);
}

static inline uint64_t read_uint(struct reader *reader, size_t width)
{
    reader->at += width;
    return read_unsigned(reader->file.at + reader->at - width, width, reader->records.layout.order);
}

/* Reads a number that is as wide as an address. */
static uint64_t read_word(struct reader *reader)
{
    return reader->records.layout.width == 8 ? read_uint(reader, 8) : read_uint(reader, 4);
}

/* Returns the next bin from `number` on that has samples, or `count`. Most bins are empty. */
static size_t skip_empty_bins(const unsigned char *bins, size_t number, size_t count)
{
    static const unsigned char zeros[8 * BIN_BYTES];
    while (number + 8 <= count && memcmp(bins + number * BIN_BYTES, zeros, sizeof zeros) == 0)
        number += 8;
    while (number < count && memcmp(bins + number * BIN_BYTES, zeros, BIN_BYTES) == 0)
        number++;
    return number;
}

static bool read_bins(struct reader *reader, struct histogram histogram)
{
    if (histogram.low > histogram.high)
        return reader_fail(reader,
                           "the histogram ends at 0x%" PRIx64 ", before its start at 0x%" PRIx64,
                           histogram.high, histogram.low);
    if (!histogram.rate)
        return reader_fail(reader, "the histogram has a sampling rate of 0");
    reader->valid_bytes = reader->record_start + 1; /* the header is plausible in this layout */
    if (!require_bytes(reader, histogram.bin_count, BIN_BYTES, "a histogram"))
        return false;

    const unsigned char *bins = reader->file.at + reader->at;
    for (size_t number = 0;
         (number = skip_empty_bins(bins, number, histogram.bin_count)) < histogram.bin_count;
         number++) {
        uint64_t samples =
            read_unsigned(bins + number * BIN_BYTES, BIN_BYTES, reader->records.layout.order);
        array_push(&histogram.bins, (struct bin){(uint32_t)number, (uint16_t)samples});
    }
    reader->at += (size_t)histogram.bin_count * BIN_BYTES;
    array_trim(&histogram.bins);
    array_push(&reader->records.histograms, histogram);
    return true;
}

static bool read_histogram(struct reader *reader)
{
    if (!require_bytes(reader, 1, 2 * reader->records.layout.width + 8 + DIMENSION_BYTES + 1,
                       "a histogram"))
        return false;
    struct histogram histogram = {.low = read_word(reader)};
    histogram.high = read_word(reader);
    histogram.bin_count = (uint32_t)read_uint(reader, 4);
    histogram.rate = (uint32_t)read_uint(reader, 4);
    memcpy(histogram.dimension, reader->file.at + reader->at, DIMENSION_BYTES);
    reader->at += DIMENSION_BYTES + 1; /* a one-letter abbreviation follows the dimension */
    return read_bins(reader, histogram);
}

static bool read_arc(struct reader *reader, bool wide_count)
{
    size_t width = reader->records.layout.width;
    if (!require_bytes(reader, 1, 2 * width + (wide_count ? width : 4), "an arc"))
        return false;
    /* Arcs mostly fill the rest of the file. Each has two addresses and a count. */
    size_t min_arc_bytes = width == 8 ? 8 + 8 + 4 : 4 + 4 + 4;
    if (!reader->records.calls.count)
        array_reserve(&reader->records.calls, (reader->file.size - reader->at) / min_arc_bytes);
    struct call call = {.from = read_word(reader)};
    call.self = read_word(reader);
    call.count = (double)(wide_count ? read_word(reader) : read_uint(reader, 4));
    array_push(&reader->records.calls, call);
    return true;
}

static bool read_blocks(struct reader *reader)
{
    static const char what[] = "a record of basic blocks";
    if (!require_bytes(reader, 1, 4, what))
        return false;
    uint64_t count = read_uint(reader, 4);
    if (!require_bytes(reader, count, 2 * reader->records.layout.width, what))
        return false;
    while (count--) {
        struct block block = {.address = read_word(reader)};
        block.count = read_word(reader);
        array_push(&reader->records.blocks, block);
    }
    return true;
}

static bool read_record(struct reader *reader, uint64_t version)
{
    reader->record_start = reader->valid_bytes = reader->at;
    unsigned tag = (unsigned)read_uint(reader, 1);
    switch (tag) {
    case TAG_HISTOGRAM:
        return read_histogram(reader);
    case TAG_ARC:
        return read_arc(reader, false);
    case TAG_BLOCKS:
        return version ? read_blocks(reader)
                       : reader_fail(reader, "the basic blocks of gmon version 0 cannot be read");
    default:
        return reader_fail(reader, "a record of the unknown type %u: the file is damaged", tag);
    }
}

static bool read_tagged(struct reader *reader)
{
    reader->records.dialect = "GNU";
    if (!require_bytes(reader, 1, TAGGED_HEADER_BYTES, "its header"))
        return false;
    reader->at = reader->record_start = strlen("gmon");
    uint64_t version = read_uint(reader, 4);
    /* A small version number shows that the byte order is right, which counts as progress. */
    reader->valid_bytes = version <= SPROF_VERSION;
    if (version == SPROF_VERSION)
        return reader_fail(reader, "a shared library's profile from LD_PROFILE; sprof reads those");
    if (version > 1)
        return reader_fail(reader, "gmon version %" PRIu64 " is unknown; 1 can be read", version);
    for (reader->at = TAGGED_HEADER_BYTES; reader->at < reader->file.size;)
        if (!read_record(reader, version))
            return false;
    return true;
}

static bool has_bsd44_version(struct bytes file, struct layout layout)
{
    size_t at = 2 * layout.width + 4;
    return bytes_in_bounds(file, at, 1, 4) &&
           read_unsigned(file.at + at, 4, layout.order) == BSD44_VERSION;
}

static bool read_bsd(struct reader *reader, bool is_old_bsd)
{
    size_t header_bytes =
        2 * reader->records.layout.width + 4 + (is_old_bsd ? 0 : BSD44_EXTRA_BYTES);
    reader->records.dialect = is_old_bsd ? "old BSD" : "4.4BSD";
    if (!require_bytes(reader, 1, header_bytes, "its header"))
        return false;
    struct histogram histogram = {.low = read_word(reader), .rate = OLD_BSD_RATE};
    histogram.high = read_word(reader);
    uint64_t size = read_uint(reader, 4); /* of the header and the bins together */
    if (!is_old_bsd) {
        reader->at += 4; /* the version, which has been checked */
        histogram.rate = (uint32_t)read_uint(reader, 4);
        uint64_t bits = read_uint(reader, 4);
        if (bits && bits != 16)
            return reader_fail(reader, "bins of %d bits cannot be read, only of 16", (int32_t)bits);
    }
    if (size < header_bytes || size % BIN_BYTES || (is_old_bsd && histogram.low == histogram.high))
        return reader_fail(reader, "a histogram cannot have %" PRIu64 " bytes", size);
    histogram.bin_count = (uint32_t)((size - header_bytes) / BIN_BYTES);
    reader->at = header_bytes;
    bool ok = read_bins(reader, histogram);
    while (ok && reader->at < reader->file.size) {
        reader->record_start = reader->at;
        ok = read_arc(reader, true);
    }
    return ok;
}

/* An old BSD file has no signature, so a file that fails to parse may not be a gmon file at all. */
static bool fail_as_unknown_format(struct reader *reader)
{
    struct head head = {reader->file, (const char *)reader->file.at, .path = reader->name};
    const char *explanation = explain_unknown_format(&head);
    bool may_be_truncated = reader->valid_bytes && strstr(explanation, "unknown format");
    reader->error = (struct error){0};
    return fail(&reader->error, "%s: %s: %s", reader->name,
                may_be_truncated ? "not a gmon file, or a truncated one in the old BSD format"
                                 : "not a gmon file",
                explanation);
}

static bool read_file(struct reader *reader)
{
    if (records_are_tagged(reader->file))
        return read_tagged(reader);
    if (has_bsd44_version(reader->file, reader->records.layout)) {
        reader->valid_bytes = 1;
        return read_bsd(reader, false);
    }
    if (records_are_bsd44(reader->file))
        return reader_fail(reader, "a 4.4BSD gmon file from another kind of machine");
    bool is_binary = memchr(reader->file.at, '\0', reader->file.size) != NULL;
    if (is_binary && read_bsd(reader, true))
        return true;
    return fail_as_unknown_format(reader);
}

/* Returns one of the four layouts: the given one for variant 0, and the others for 1 to 3. */
static struct layout layout_variant(struct layout layout, unsigned variant)
{
    if (variant & 1)
        layout.order = layout.order == ENDIAN_BIG ? ENDIAN_LITTLE : ENDIAN_BIG;
    if (variant & 2)
        layout.width = layout.width == 8 ? 4 : 8;
    return layout;
}

enum { LAYOUT_COUNT = 4 };

bool records_are_tagged(struct bytes head)
{
    /* Text may start with "gmon" too, but is not followed by a small binary version number. */
    return bytes_start_with(head, "gmon") &&
           (head.size == 4 || head.at[4] < '\t' || (head.size >= 8 && memchr(head.at, '\0', 8)));
}

bool records_are_bsd44(struct bytes head)
{
    for (unsigned variant = 0; variant < LAYOUT_COUNT; variant++)
        if (has_bsd44_version(head, layout_variant((struct layout){8, ENDIAN_LITTLE}, variant)))
            return true;
    return false;
}

bool records_parse(struct records *records, struct bytes file, const char *name,
                   struct layout likely, bool is_certain, struct error *error)
{
    struct reader best = {0};
    for (unsigned variant = 0; variant < LAYOUT_COUNT; variant++) {
        struct reader reader = {file, name, .records.layout = layout_variant(likely, variant)};
        if (read_file(&reader)) {
            *records = reader.records;
            return true;
        }
        records_free(&reader.records);
        bool is_settled = is_certain && best.valid_bytes;
        if (!variant || (!is_settled && reader.valid_bytes > best.valid_bytes))
            best = reader;
    }
    return fail(error, "%s", best.error.text);
}

void records_free(struct records *records)
{
    array_each (histogram, &records->histograms)
        array_free(&histogram->bins);
    array_free(&records->histograms);
    array_free(&records->calls);
    array_free(&records->blocks);
}

const char *layout_name(struct layout layout)
{
    if (layout.width == 8)
        return layout.order == ENDIAN_BIG ? "64-bit big-endian" : "64-bit little-endian";
    return layout.order == ENDIAN_BIG ? "32-bit big-endian" : "32-bit little-endian";
}
