#include "load/events/event_file.h"

#include "base/error.h"
#include "base/input.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/scan_fixed.h"
#include "load/json_scan.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ABSENT INT64_MIN

/* The power of ten by which a number is multiplied. Microseconds become nanoseconds. */
enum { UNSCALED = 0, FROM_MICROSECONDS = 3 };

struct event {
    /* "ph": X for a whole slice, B and E for its ends, b and e for the ends of an async slice, M
     * for metadata. It is 0 until it is read. */
    char phase;
    struct slice_kind kind;
    name_id process, thread;
    name_id given_name;             /* args.name of a metadata event */
    int64_t start, length;          /* in nanoseconds; these and the numbers below may be ABSENT */
    int64_t exact_start, exact_end; /* rocprof's times, which are more precise than "ts" */
    int64_t correlation;            /* shared by a GPU operation and the call that launched it */
};

struct reader {
    struct json_scan json;
    struct event_file *file;
    uint64_t event_count;
};

static name_id read_text(struct reader *reader)
{
    struct json_scan *json = &reader->json;
    if (!json_scalar(json))
        return NO_NAME;
    if (json->size <= LIMIT_NAME_BYTES)
        return names_add(&reader->file->texts, json->text, json->size);
    json_fail(json, "past the limit of %d bytes in a name", LIMIT_NAME_BYTES);
    return NO_NAME;
}

static bool parse_number(const struct json_scan *json, int decimals, int64_t *number)
{
    const char *at = json->text;
    return scan_fixed(&at, decimals, number) && at == json->text + json->size;
}

static int64_t read_time(struct json_scan *json, int decimals, const char *key)
{
    int64_t time = ABSENT;
    if (json_scalar(json) && !parse_number(json, decimals, &time))
        json_fail(json, "\"%s\" is not a number, or too large for a time: %.*s", key,
                  (int)(json->size < 40 ? json->size : 40), json->text);
    return time;
}

/* Returns ABSENT for a value that is not a number. That is no error, since the keys in "args" and
 * "distributedInfo" are free-form. */
static int64_t read_if_number(struct json_scan *json)
{
    int64_t number;
    return json_scalar(json) && parse_number(json, UNSCALED, &number) ? number : ABSENT;
}

/* PyTorch pastes names and arguments into its JSON without escaping them, so in its files the
 * scanner has to be lenient there. */
static void allow_raw_text(struct reader *reader, bool is_allowed)
{
    reader->json.is_lenient = is_allowed && reader->file->producer == PRODUCER_PYTORCH;
}

/* PyTorch's key is "correlation", and JAX's "correlation_id". */
static void read_correlation(struct reader *reader, struct event *event)
{
    bool is_pytorch_key = json_key_is(&reader->json, "correlation");
    event->correlation = read_if_number(&reader->json);
    if (is_pytorch_key && event->correlation != ABSENT && !reader->file->producer)
        reader->file->producer = PRODUCER_PYTORCH;
}

static void read_arguments(struct reader *reader, struct event *event)
{
    struct json_scan *json = &reader->json;
    if (!json_enter_object(json))
        return;
    while (json_member(json)) {
        if (json_key_is(json, "correlation") || json_key_is(json, "correlation_id"))
            read_correlation(reader, event);
        else if (json_key_is(json, "BeginNs"))
            event->exact_start = read_if_number(json);
        else if (json_key_is(json, "EndNs"))
            event->exact_end = read_if_number(json);
        else if (json_key_is(json, "detail"))
            event->kind.detail = read_text(reader);
        else if (json_key_is(json, "name") && (!event->phase || event->phase == 'M'))
            event->given_name = read_text(reader);
        else
            json_skip(json);
    }
}

/* A phase that has not been read yet counts as relevant, since "ph" may be the last key. */
static bool is_relevant_phase(char phase)
{
    return !phase || phase == 'X' || phase == 'B' || phase == 'E' || phase == 'M' || phase == 'b' ||
           phase == 'e';
}

static void read_field(struct reader *reader, struct event *event)
{
    struct json_scan *json = &reader->json;
    if (json_key_is(json, "ph"))
        event->phase = (char)(json_scalar(json) && json->size == 1 ? *json->text : '?');
    else if (json_key_is(json, "name"))
        event->kind.name = read_text(reader);
    else if (json_key_is(json, "cat"))
        event->kind.category = read_text(reader);
    else if (json_key_is(json, "pid"))
        event->process = read_text(reader);
    else if (json_key_is(json, "tid"))
        event->thread = read_text(reader);
    else if (json_key_is(json, "ts") && event->phase != 'M')
        event->start = read_time(json, FROM_MICROSECONDS, "ts");
    else if (json_key_is(json, "dur"))
        event->length = read_time(json, FROM_MICROSECONDS, "dur");
    else if (json_key_is(json, "args"))
        read_arguments(reader, event);
    else
        json_skip(json);
}

static struct event_track *find_or_add_track(struct event_file *file, const struct event *event)
{
    struct event_track track = {.process = event->process,
                                .thread = event->thread ? event->thread : event->process};
    uint32_t at = index_intern(&file->track_index, &file->tracks, &track, thread_name);
    return &file->tracks.items[at];
}

/* Numbers the correlation ids from 1, for a slice's `link`. Returns 0 for an absent id. */
static uint32_t find_or_add_link(struct event_file *file, int64_t correlation)
{
    if (correlation == ABSENT)
        return 0;
    uint32_t link = map_get(&file->links, (uint64_t)correlation);
    if (link == NO_ID)
        map_put(&file->links, (uint64_t)correlation, link = (uint32_t)file->links.pairs.count + 1);
    return link;
}

static void add_metadata(struct event_file *file, const struct event *event)
{
    const char *what = event_file_text(file, event->kind.name);
    if (strcmp(what, "process_name") == 0) {
        map_put(&file->process_names, event->process, event->given_name);
        if (strcmp(event_file_text(file, event->given_name), "CPU HIP API") == 0)
            file->hip_process = event->process;
    } else if (strcmp(what, "thread_name") == 0) {
        find_or_add_track(file, event)->thread_name = event->given_name;
    }
}

static void add_slice(struct reader *reader, struct event *event)
{
    struct event_file *file = reader->file;
    bool has_duration = event->phase == 'X';
    if (has_duration && event->exact_start != ABSENT && event->exact_end != ABSENT) {
        event->start = event->exact_start;
        event->length = event->exact_end - event->exact_start;
    }
    file->missing_start_count += event->start == ABSENT;
    file->missing_length_count += event->start != ABSENT && has_duration && event->length < 0;
    if (event->start == ABSENT || (has_duration && event->length < 0))
        return;
    struct slice slice = {
        event->start,
        event->start + (has_duration ? event->length : 0),
        {.kind = index_intern(&file->kind_index, &file->kinds, &event->kind, procedure)},
        find_or_add_link(file, event->correlation),
        (uint32_t)reader->event_count,
        event->phase == 'E'};
    struct event_track *track = find_or_add_track(file, event);
    slice_list *list = has_duration          ? &track->slices
                       : event->phase == 'b' ? &track->open_includes
                                             : &track->unpaired;
    array_push(list, slice);
}

/* Since version 19, clang writes an included file as an async "b" event and then an "e" event,
 * always with the id 0. Other async events are not calls on their thread, and are ignored. */
static void add_async_event(struct reader *reader, struct event *event)
{
    struct event_file *file = reader->file;
    if (event->kind.category != event->kind.name ||
        strcmp(event_file_text(file, event->kind.name), "Source") != 0)
        return;
    struct event_track *track = find_or_add_track(file, event);
    if (event->phase == 'b') {
        add_slice(reader, event);
    } else if (track->open_includes.count) {
        struct slice include = array_pop(&track->open_includes);
        include.end = event->start;
        if (include.end >= include.start)
            array_push(&track->slices, include);
        else
            file->missing_length_count++;
    }
}

static void read_event(struct reader *reader)
{
    struct json_scan *json = &reader->json;
    struct event event = {.start = ABSENT,
                          .length = ABSENT,
                          .exact_start = ABSENT,
                          .exact_end = ABSENT,
                          .correlation = ABSENT};
    while (json_member(json)) {
        allow_raw_text(reader, json_key_is(json, "name") || json_key_is(json, "args"));
        if (is_relevant_phase(event.phase))
            read_field(reader, &event);
        else
            json_skip(json);
    }
    if (!event.phase || !json_is_valid(json))
        return;
    if (++reader->event_count > LIMIT_VALUES)
        json_fail(json, "past the limit of %d events", LIMIT_VALUES);
    else if (event.phase == 'M')
        add_metadata(reader->file, &event);
    else if (event.phase == 'b' || event.phase == 'e')
        add_async_event(reader, &event);
    else if (is_relevant_phase(event.phase))
        add_slice(reader, &event);
}

static void read_events(struct reader *reader)
{
    while (json_element(&reader->json))
        if (json_enter_object(&reader->json))
            read_event(reader);
}

static void read_distributed_info(struct json_scan *json, struct event_file *file)
{
    if (!json_enter_object(json))
        return;
    while (json_member(json)) {
        if (json_key_is(json, "rank")) {
            int64_t rank = read_if_number(json);
            file->rank = rank >= 0 ? rank : UNKNOWN_NUMBER;
        } else if (json_key_is(json, "world_size")) {
            file->world_size = read_if_number(json);
        } else {
            json_skip(json);
        }
    }
}

static enum producer producer_by_key(const struct json_scan *json)
{
    if (json_key_is(json, "schemaVersion") || json_key_is(json, "deviceProperties") ||
        json_key_is(json, "distributedInfo"))
        return PRODUCER_PYTORCH;
    if (json_key_is(json, "beginningOfTime"))
        return PRODUCER_CLANG;
    return json_key_is(json, "viztracer_metadata") ? PRODUCER_VIZTRACER : PRODUCER_OTHER;
}

static void read_top_member(struct reader *reader)
{
    struct json_scan *json = &reader->json;
    struct event_file *file = reader->file;
    bool is_clang_base_time = json_key_is(json, "beginningOfTime");
    if (producer_by_key(json))
        file->producer = producer_by_key(json);
    allow_raw_text(reader, true);
    if (is_clang_base_time || json_key_is(json, "baseTimeNanoseconds")) {
        int64_t base = is_clang_base_time ? read_time(json, FROM_MICROSECONDS, "beginningOfTime")
                                          : read_time(json, UNSCALED, "baseTimeNanoseconds");
        file->time_offset = base == ABSENT ? 0 : base;
    } else if (json_key_is(json, "distributedInfo")) {
        file->is_distributed = true;
        read_distributed_info(json, file);
    } else if (json_key_is(json, "host_name")) {
        file->host = read_text(reader);
    } else if (!json_key_is(json, "traceEvents")) {
        json_skip(json);
    } else if (json_value(json) == JSON_ARRAY) {
        read_events(reader);
    } else if (json_is_valid(json)) {
        json_fail(json, "\"traceEvents\" is not an array");
    }
}

/* Returns false if the document is truncated. */
static bool read_document(struct reader *reader)
{
    struct json_scan *json = &reader->json;
    enum json_kind kind = json_value(json);
    if (kind == JSON_ARRAY)
        read_events(reader);
    else if (kind != JSON_OBJECT)
        json_fail(json, "there is other text before the JSON; remove it");
    while (kind == JSON_OBJECT && json_member(json))
        read_top_member(reader);
    /* The format allows a bare array of events to lack its closing bracket, so that bracket alone
     * may still be open. */
    if (!json_is_valid(json))
        return kind == JSON_ARRAY && json->closers.count == 1 && !json->input->is_truncated;
    json_expect_end(json);
    return !json->input->is_truncated;
}

static bool times_are_in_range(const struct event_file *file, const slice_list *slices)
{
    int64_t shifted_end;
    array_each (slice, slices)
        if (slice->start + file->time_offset < -MAX_FIXED_POINT || slice->end > MAX_FIXED_POINT ||
            __builtin_add_overflow(slice->end, file->time_offset, &shifted_end) ||
            shifted_end > MAX_FIXED_POINT)
            return false;
    return true;
}

/* Fills in `unescaped`. PyTorch on Windows writes paths without escaping them. So if its file has
 * any invalid escape, no escape is decoded, because the "\n" of "torch\nn" is then not an escape
 * either. */
static void decode_texts(struct event_file *file)
{
    size_t count = names_id_limit(&file->texts);
    for (name_id text = 0; file->producer == PRODUCER_PYTORCH && text < count; text++)
        if (json_has_unknown_escape(names_text(&file->texts, text)))
            return;
    for (name_id text = 0; text < count; text++) {
        name_id plain = text;
        if (strchr(names_text(&file->texts, text), '\\')) {
            char *copy = format_text("%s", names_text(&file->texts, text));
            plain = names_add(&file->texts, copy, json_unescape(copy));
            free(copy);
        }
        array_push(&file->unescaped, plain);
    }
}

bool event_file_read(struct event_file *file, struct load *load, struct input *input)
{
    *file = (struct event_file){.rank = UNKNOWN_NUMBER};
    struct reader reader = {.file = file};
    input_open(input);
    input->allows_truncation = true;
    json_open(&reader.json, input);
    reader.json.keeps_escapes = true;
    bool is_complete = read_document(&reader);
    json_close(&reader.json);
    input_close(input);
    if (!reader.event_count)
        return input_fail(input, is_complete
                                     ? "this JSON holds no trace events: nothing has a \"ph\""
                                     : "truncated before its first trace event");
    array_each (track, &file->tracks)
        if (!times_are_in_range(file, &track->slices) ||
            !times_are_in_range(file, &track->unpaired))
            return fail(load->error, "%s: a time is more than 146 years from zero", input->name);
    if (!is_complete && !failed(load->error))
        profile_warn_incomplete(load->profile,
                                "%s:%" PRIu64 ": truncated; the whole events in it are shown",
                                input->name, input->line);
    decode_texts(file);
    return !failed(load->error);
}

void event_file_free(struct event_file *file)
{
    array_each (track, &file->tracks) {
        array_free(&track->slices);
        array_free(&track->unpaired);
        array_free(&track->open_includes);
    }
    array_free(&file->tracks);
    array_free(&file->kinds);
    index_free(&file->kind_index);
    index_free(&file->track_index);
    map_free(&file->process_names);
    map_free(&file->links);
    array_free(&file->unescaped);
    names_free(&file->texts);
}

const char *event_file_process_name(const struct event_file *file, const struct event_track *track)
{
    name_id name = map_get(&file->process_names, track->process);
    return event_file_text(file, name == NO_ID ? NO_NAME : name);
}
