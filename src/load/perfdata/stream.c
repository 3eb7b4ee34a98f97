/* Each CPU has its own buffer, and perf empties them in turn, which it calls a round. So in the
 * file, a sample may come before the mmap record for its address, but no record is out of order by
 * more than one round. */
#include "load/perfdata/stream.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/cursor.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "load/perfdata/events.h"
#include "load/perfdata/record.h"
#include "load/perfdata/unpacker.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

struct queued_record {
    uint64_t time, sequence; /* the sequence number orders records of equal time */
    struct record record;
    void *copy; /* holds the body if that was decompressed; otherwise NULL */
};

struct stream {
    struct recording *recording;
    struct error *error;
    record_handler *handle;
    void *state;

    ARRAY(struct queued_record) queue;
    uint64_t next_sequence, delivered_count;
    uint64_t max_time, last_round_max_time;
    uint64_t file_bytes, copied_bytes, unpacked_records;
    size_t released_bytes; /* the number of bytes at the file's start whose pages were released */
};

/* Returns the memory that a decompressed record takes, including its entry in the queue and the
 * room to sort it. Returns 0 for any other record. */
static size_t copy_footprint(const struct queued_record *queued)
{
    return queued->copy ? queued->record.body.remaining.size + 2 * sizeof *queued : 0;
}

static int by_time(const void *left, const void *right)
{
    const struct queued_record *a = left;
    const struct queued_record *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->sequence, b->sequence);
}

static bool deliver(struct stream *stream, struct record *record)
{
    enum { RECORDS_PER_REPORT = 1024 };
    const struct recording *recording = stream->recording;
    const struct load *load = recording->load;
    if (!profile_is_ok(load->profile))
        return record_fail(record, stream->error, "%s", load->profile->error.text);
    double done =
        recording->has_thread_files ? -1 : (double)record->offset / (double)recording->file.size;
    return (++stream->delivered_count % RECORDS_PER_REPORT ||
            progress_report(load->options->progress, "reading", done, stream->error)) &&
           stream->handle(stream->state, record);
}

static void deliver_until(struct stream *stream, uint64_t time)
{
    if (!failed(stream->error))
        array_sort(&stream->queue, by_time);
    size_t kept = 0;
    array_each (queued, &stream->queue) {
        if (queued->time > time) {
            stream->queue.items[kept++] = *queued;
            continue;
        }
        stream->copied_bytes -= copy_footprint(queued);
        if (!failed(stream->error))
            deliver(stream, &queued->record);
        free(queued->copy);
    }
    stream->queue.count = kept;
}

/* Releases the mapped pages that are no longer needed, so that memory use does not grow with the
 * file's size. */
static void release_pages_before(struct stream *stream, uint64_t offset)
{
    enum { CHUNK_BYTES = 8 << 20 };
    array_each (queued, &stream->queue)
        if (!queued->copy && queued->record.offset < offset)
            offset = queued->record.offset;
    size_t end = (size_t)offset / CHUNK_BYTES * CHUNK_BYTES;
    if (!stream->recording->mapped || end <= stream->released_bytes)
        return;
    madvise((void *)(stream->recording->file.at + stream->released_bytes),
            end - stream->released_bytes, MADV_DONTNEED);
    stream->released_bytes = end;
}

/* Delivers the records that no later one can precede. The files of `perf record --threads` are read
 * one after another, so their records must all wait until the end. */
static void finish_round(struct stream *stream, const struct record *record)
{
    if (stream->recording->has_thread_files)
        return;
    deliver_until(stream, stream->last_round_max_time);
    stream->last_round_max_time = stream->max_time;
    release_pages_before(stream, record->offset);
}

static void enqueue(struct stream *stream, const struct record *record, uint64_t time,
                    bool needs_copy)
{
    struct queued_record queued = {time, stream->next_sequence++, *record, NULL};
    struct bytes *body = &queued.record.body.remaining;
    if (needs_copy)
        body->at = queued.copy = duplicate(body->at, body->size, 1);
    stream->copied_bytes += copy_footprint(&queued);
    array_push(&stream->queue, queued);
    if (time > stream->max_time)
        stream->max_time = time;
}

static void process_record(struct stream *stream, struct record *record, bool needs_copy)
{
    uint64_t time =
        record->type < RECORD_ATTR ? record_time(&stream->recording->events, record) : 0;
    if (record->type == RECORD_FINISHED_ROUND)
        finish_round(stream, record);
    else if (record->type >= RECORD_ATTR)
        recording_read_header_record(stream->recording, record);
    else if (time && time != UINT64_MAX)
        enqueue(stream, record, time, needs_copy);
    else
        deliver(stream, record);
}

/* Limits how far compressed data may expand. Copies of stacks compress very well but are soon
 * dropped, so this counts only what stays: the queued records, and a small amount for each
 * processed one. */
static bool fits_in_memory(struct stream *stream, const struct record *outer)
{
    enum { BYTES_KEPT_PER_RECORD = 64 };
    return stream->copied_bytes + ++stream->unpacked_records * BYTES_KEPT_PER_RECORD <=
               LIMIT_UNPACKED_RECORD_BYTES + stream->file_bytes * LIMIT_UNPACKED_RATIO ||
           record_fail(outer, stream->error,
                       "unpacks past the limit of %d MiB plus %d times its size",
                       LIMIT_UNPACKED_RECORD_BYTES >> 20, LIMIT_UNPACKED_RATIO);
}

static void process_compressed(struct stream *stream, struct unpacker *unpacker,
                               struct record *outer)
{
    if (outer->type == RECORD_COMPRESSED_PADDED) {
        struct cursor packed = cursor_read_nested(&outer->body, cursor_read_u64(&outer->body), 1);
        record_check_overrun(outer, stream->error);
        outer->body = packed;
    }
    struct record inner;
    while (!failed(stream->error) && unpacker_next(unpacker, outer, &inner, stream->error) &&
           fits_in_memory(stream, outer))
        process_record(stream, &inner, true);
}

static void read_data_file(struct stream *stream, const char *name, struct bytes file,
                           struct cursor data)
{
    struct unpacker unpacker = {0};
    stream->file_bytes += file.size;
    while (data.remaining.size && !failed(stream->error)) {
        struct record record = {.file = name, .offset = (uint64_t)(data.remaining.at - file.at)};
        enum record_status status = take_record(&data, &record);
        if (status == RECORD_DAMAGED)
            record_fail(&record, stream->error, "damaged: a record is shorter than its header");
        else if (status == RECORD_TRUNCATED)
            break;
        else if (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_PADDED)
            process_compressed(stream, &unpacker, &record);
        else
            process_record(stream, &record, false);
    }
    const struct recording *recording = stream->recording;
    bool is_main = file.at == recording->file.at;
    uint64_t end = (uint64_t)(data.remaining.at - file.at);
    if (is_main && recording->unfinished)
        profile_warn_incomplete(
            recording->load->profile,
            "%s: the recording is incomplete, since perf was killed or is still running; "
            "its first %" PRIu64 " bytes are shown",
            name, end);
    else if (data.remaining.size || unpacker_has_unread_bytes(&unpacker) ||
             (is_main && recording->truncated))
        profile_warn_incomplete(
            recording->load->profile,
            "%s: truncated or damaged at byte %" PRIu64 "; what comes before is shown", name, end);
    unpacker_free(&unpacker);
}

static path_list list_thread_files(const struct recording *recording)
{
    path_list parts = {0};
    if (!recording->has_thread_files)
        return parts;
    char *directory = path_directory(recording->input->path);
    if (!path_list_matching(&parts, directory, "data.[0-9]*"))
        profile_warn_incomplete(
            recording->load->profile,
            "%s: recorded with --threads, but the files data.N are not beside it",
            recording->input->name);
    free(directory);
    return parts;
}

bool stream_records(struct recording *recording, record_handler *handle, void *state)
{
    struct stream stream = {recording, recording->load->error, handle, .state = state};
    read_data_file(&stream, recording->input->name, recording->file, recording->data);
    path_list paths = list_thread_files(recording);
    struct bytes *parts = allocate(paths.count, sizeof *parts);
    for (size_t i = 0; i < paths.count && !failed(stream.error); i++)
        if (bytes_map(&parts[i], paths.items[i], stream.error))
            read_data_file(&stream, paths.items[i], parts[i],
                           (struct cursor){parts[i], recording->data.order, false});
    deliver_until(&stream, UINT64_MAX);
    for (size_t i = 0; i < paths.count; i++)
        bytes_unmap(&parts[i]);
    free(parts);
    string_list_free(&paths);
    array_free(&stream.queue);
    return !failed(stream.error);
}
