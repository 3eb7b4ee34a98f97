#include "load/perfdata/recording.h"

#include "base/bytes.h"
#include "base/cursor.h"
#include "base/error.h"
#include "base/input.h"
#include "load/perfdata/features.h"
#include "load/perfdata/record.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { PIPE_HEADER_BYTES = 16, HEADER_BYTES = 104, SECTION_BYTES = 16, MIN_ATTR_BYTES = 64 };

static bool fail_damaged(const struct recording *recording, const unsigned char *at,
                         const char *what)
{
    return fail_at_byte(recording->load->error, recording->input->name,
                        (uint64_t)(at - recording->file.at), "truncated or damaged: %s", what);
}

static bool fail_perf_stat(const struct recording *recording)
{
    return fail(recording->load->error,
                "%s: the counts of perf stat record hold no samples; use perf record",
                recording->input->name);
}

/* Reads an offset and a size from the table, and returns that part of the file. The result is
 * marked as overrun if the file is too short. */
static struct cursor read_section(const struct recording *recording, struct cursor *table)
{
    struct cursor file = {recording->file, table->order, false};
    skip_bytes(&file, cursor_read_u64(table));
    struct cursor section = cursor_read_nested(&file, cursor_read_u64(table), 1);
    section.overran = file.overran || table->overran;
    return section;
}

static bool read_events(struct recording *recording, struct cursor *header)
{
    const unsigned char *at = header->remaining.at;
    uint64_t entry_size = cursor_read_u64(header);
    struct cursor entries = read_section(recording, header);
    if (entries.overran || entry_size < MIN_ATTR_BYTES + SECTION_BYTES || !entries.remaining.size ||
        entries.remaining.size % entry_size)
        return fail_damaged(recording, at, "the list of events is not where the header says");
    size_t id_bytes = 0; /* limited, or overlapping lists could take quadratic time */
    while (entries.remaining.size) {
        struct cursor attr = cursor_read_nested(&entries, entry_size - SECTION_BYTES, 1);
        at = entries.remaining.at;
        struct cursor ids = read_section(recording, &entries);
        id_bytes += ids.remaining.size;
        if (ids.overran || id_bytes > recording->file.size)
            return fail_damaged(recording, at, "an event's ids lie outside the file");
        events_add(&recording->events, recording->load->profile, attr, ids);
    }
    return true;
}

/* `bits` says which features the file has. `table` follows the data, and has a section for each. */
static bool read_features(struct recording *recording, struct cursor bits, struct cursor table)
{
    uint64_t word = 0;
    for (unsigned feature = 0; feature < FEATURES; feature++) {
        if (feature % 64 == 0)
            word = cursor_read_u64(&bits);
        if (!has_bit(word, feature % 64))
            continue;
        if (feature == FEATURE_STAT && !recording->unfinished)
            return fail_perf_stat(recording);
        recording->has_thread_files |= feature == FEATURE_DIRECTORY;
        struct cursor section = read_section(recording, &table);
        recording->truncated |= section.overran && !recording->unfinished;
        if (!section.overran && !feature_read(recording, feature, section))
            return fail_damaged(recording, section.remaining.at,
                                "a section of the header ends too early");
    }
    return true;
}

static bool read_header(struct recording *recording, struct cursor header)
{
    const unsigned char *at = header.remaining.at;
    uint64_t header_size = cursor_read_u64(&header);
    if (header_size == PIPE_HEADER_BYTES) {
        recording->data = header;
        return true;
    }
    if (header_size != HEADER_BYTES || recording->file.size < HEADER_BYTES)
        return fail_damaged(recording, at,
                            "the header is neither that of a file nor that of a pipe");
    if (!read_events(recording, &header))
        return false;

    struct cursor rest = {recording->file, header.order, false};
    at = header.remaining.at;
    skip_bytes(&rest, cursor_read_u64(&header));
    if (rest.overran)
        return fail_damaged(recording, at, "the data starts outside the file");
    uint64_t size = cursor_read_u64(&header);
    recording->unfinished = !size;
    recording->truncated = size > rest.remaining.size;
    recording->data = cursor_read_nested(
        &rest, size && size < rest.remaining.size ? size : rest.remaining.size, 1);
    skip_bytes(&header, SECTION_BYTES); /* the obsolete list of event types */
    return read_features(recording, header, rest);
}

/* Sets `file` and `mtime`. A plain file is mapped, since most of its bytes may be copies of stacks
 * that are never read. A pipe or a compressed file is read into memory. */
static void map_or_read(struct recording *recording)
{
    struct input *input = recording->input;
    struct stat status;
    clock_gettime(CLOCK_REALTIME, &recording->mtime);
    if (input_open(input) && input->is_regular_file && stat(input->path, &status) == 0) {
        recording->mtime = status.st_mtim;
        recording->mapped = bytes_map(&recording->file, input->path, input->error);
    }
    if (recording->mapped && (bytes_start_with(recording->file, PERF_MAGIC) ||
                              bytes_start_with(recording->file, PERF_MAGIC_SWAPPED))) {
        input_close(input);
        return;
    }
    bytes_unmap(&recording->file);
    recording->mapped = false;
    input->allows_truncation = true;
    recording->file = input_read_all(input);
}

bool recording_open(struct recording *recording, struct load *load, struct input *input)
{
    *recording = (struct recording){.load = load, .input = input};
    map_or_read(recording);
    bool swapped = bytes_start_with(recording->file, PERF_MAGIC_SWAPPED);
    struct cursor header = {recording->file, swapped ? ENDIAN_BIG : ENDIAN_LITTLE, false};
    skip_bytes(&header, strlen(PERF_MAGIC));
    bool read = !failed(load->error) && read_header(recording, header);
    recording->truncated |= input->is_truncated;
    return read;
}

void recording_close(struct recording *recording)
{
    if (recording->mapped)
        bytes_unmap(&recording->file);
    input_close(recording->input);
    events_free(&recording->events);
    map_free(&recording->build_ids);
}

static void read_attr_record(struct recording *recording, struct cursor *body)
{
    struct cursor start = *body;
    cursor_read_u32(&start); /* the type */
    uint32_t size = cursor_read_u32(&start);
    struct cursor attr = cursor_read_nested(body, size ? size : MIN_ATTR_BYTES, 1);
    events_add(&recording->events, recording->load->profile, attr, *body);
}

static void read_event_update(struct recording *recording, struct cursor *body)
{
    enum { UPDATE_NAME = 2 };
    uint64_t kind = cursor_read_u64(body);
    struct event *event = events_by_id(&recording->events, cursor_read_u64(body));
    name_id name =
        kind == UPDATE_NAME ? intern_until_nul(recording->load->profile, body->remaining) : NO_NAME;
    if (event && name)
        event->name = name;
}

bool recording_read_header_record(struct recording *recording, struct record *record)
{
    struct cursor *body = &record->body;
    switch (record->type) {
    case RECORD_ATTR:
        read_attr_record(recording, body);
        break;
    case RECORD_EVENT_UPDATE:
        read_event_update(recording, body);
        break;
    case RECORD_BUILD_ID:
        feature_read_build_id(recording, record);
        break;
    case RECORD_FEATURE: {
        uint64_t feature = cursor_read_u64(body);
        body->overran |= !feature_read(recording, feature, *body);
        break;
    }
    case RECORD_STAT:
        return fail_perf_stat(recording);
    case RECORD_AUX_INFO:
    case RECORD_AUX:
        return fail(recording->load->error,
                    "%s: an AUX trace (Intel PT, CoreSight or SPE), which only perf can decode; "
                    "run: perf script --itrace=i100usg -i %s | proftree -",
                    recording->input->name, recording->input->name);
    default:
        break;
    }
    return record_check_overrun(record, recording->load->error);
}
