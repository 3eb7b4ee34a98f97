#include "load/callgrind/header.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/callgrind/body.h"
#include "load/callgrind/events.h"
#include "load/callgrind/ranks.h"
#include "load/callgrind/reader.h"
#include "load/rank_files.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *callgrind_find_key_colon(const char *line)
{
    const char *end = line + strspn(line, "abcdefghijklmnopqrstuvwxyz"
                                          "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return end > line && !callgrind_is_cost_line(line) && *end == ':' ? end : NULL;
}

bool callgrind_enter_body(struct reader *reader)
{
    if (!reader->columns.count)
        return input_fail(reader->text.input, "no events: line comes before the costs");
    if (reader->part.stray_line)
        return fail_at_line(reader->text.input->error, reader->text.input->name,
                            reader->part.stray_line, "this line is not in Callgrind's format");
    if (!reader->part.has_body)
        reader->part.thread = callgrind_part_thread(reader);
    reader->part.has_body = true;
    reader->part.closed = false;
    return true;
}

bool callgrind_expects_totals(const struct reader *reader)
{
    const struct part *part = &reader->part;
    /* Older Xdebug releases put the summary inside the block of {main}, which ends last. */
    if (reader->writer == XDEBUG)
        return !part->has_summary;
    /* A file with calls, or with costs but no fl= line, is not Cachegrind's after all. */
    if (reader->writer == LIKE_CACHEGRIND)
        return !part->closed && !part->has_calls && (reader->has_function_file || !part->has_body);
    return is_written_by_valgrind(reader) && !part->closed;
}

void callgrind_end_part(struct reader *reader)
{
    callgrind_leave_function(reader);
    callgrind_part_thread(reader); /* an empty part has a thread too */
    reader->callgrind->has_facts = true;
    reader->text.is_truncated |= callgrind_expects_totals(reader);
    reader->callgrind->may_lack_costs |= reader->writer != CALLGRIND || reader->text.is_truncated;
    array_each (column, &reader->columns)
        column->sum = 0;
    reader->part = (struct part){0};
}

static void add_fact(struct reader *reader, const char *name, const char *value)
{
    if (!reader->callgrind->has_facts && *value)
        profile_add_fact(reader->profile, "run", name, "%s", value);
}

static bool read_version(struct reader *reader, const char *value)
{
    uint64_t version;
    const char *at = value;
    if (strcmp(value, "0.9.6") == 0)
        reader->writer = XDEBUG; /* early Xdebug writes no creator: line */
    if (scan_decimal(&at, &version) && version < 2)
        return true;
    return input_fail(reader->text.input,
                      "version %.20s of the format is not known; only version 1 is read", value);
}

static bool read_creator(struct reader *reader, const char *value)
{
    reader->writer = starts_with(value, "callgrind-") ? CALLGRIND
                     : starts_with(value, "xdebug ")  ? XDEBUG
                                                      : OTHER_WRITER;
    add_fact(reader, "creator", value);
    return true;
}

static bool read_command(struct reader *reader, const char *value)
{
    struct profile *profile = reader->profile;
    const char *program =
        profile_text(profile, profile_intern_bytes(profile, value, strcspn(value, " \t")));
    if (!reader->callgrind->has_facts && *value)
        profile->title = path_basename(program);
    warn_if_other_program(&reader->callgrind->program, profile, reader->text.input->name, program);
    add_fact(reader, "command", value);
    return true;
}

static bool read_description(struct reader *reader, const char *value)
{
    /* Cachegrind does not name itself, but begins with the caches that it simulated. */
    if (reader->writer == UNNAMED_WRITER && starts_with(value, "I1 cache:"))
        reader->writer = CACHEGRIND;
    size_t size = strcspn(value, ":");
    char *name = format_text("%.*s", (int)size, value);
    add_fact(reader, value[size] ? name : "description",
             value[size] ? skip_blanks(value + size + 1) : value);
    free(name);
    return true;
}

static bool read_process(struct reader *reader, const char *value)
{
    reader->process = profile_intern(reader->profile, value);
    return true;
}

static bool read_thread(struct reader *reader, const char *value)
{
    reader->part.thread_name = profile_intern(reader->profile, value);
    return true;
}

static bool read_part_name(struct reader *reader, const char *value)
{
    reader->part.dump_name = profile_intern(reader->profile, value);
    return true;
}

static bool read_positions(struct reader *reader, const char *value)
{
    static const char *const kinds[MAX_POSITIONS] = {"instr", "bb", "line"};
    const char *at = value;
    reader->position_count = 0;
    reader->has_address = starts_with(value, *kinds);
    for (size_t i = 0; i < MAX_POSITIONS; i++) {
        bool is_listed = scan_literal(&at, kinds[i]);
        reader->position_count += is_listed;
        reader->has_line_position = is_listed; /* "line" is the last kind */
        at = skip_blanks(at);
    }
    if (*at || !reader->position_count)
        return input_fail(reader->text.input,
                          "the positions are not some of instr, bb and line, in that order");
    return true;
}

static bool read_events(struct reader *reader, const char *value)
{
    reader->columns.count = 0;
    struct map seen = {0};
    for (size_t size; (size = strcspn(value, " \t")) && profile_is_ok(reader->profile);
         value = skip_blanks(value + size)) {
        uint32_t metric = callgrind_metric(reader->callgrind, value, size);
        if (map_get(&seen, metric) != NO_ID && profile_is_ok(reader->profile))
            input_fail(reader->text.input, "the event %.*s is named twice", (int)size, value);
        map_put(&seen, metric, 0);
        array_push(&reader->columns, (struct column){.metric = metric});
    }
    map_free(&seen);
    return reader->columns.count || input_fail(reader->text.input, "no event is named");
}

static bool read_event_note(struct reader *reader, const char *value)
{
    callgrind_note_event(reader->callgrind, value);
    return true;
}

static bool read_totals(struct reader *reader, const char *value)
{
    const struct input *input = reader->text.input;
    reader->part.closed = true;
    /* Other writers may put the totals in the header, where there is no sum to check yet. */
    if (!reader->part.has_body && !is_written_by_valgrind(reader))
        return true;
    array_each (column, &reader->columns) {
        double claimed = 0;
        if (*value && !callgrind_scan_cost(&value, &claimed))
            return input_fail(input, "a total is not a 64-bit number");
        /* Sums above 2^53 are rounded. */
        if (fabs(claimed - column->sum) > fabs(claimed) * 1e-12) {
            reader->callgrind->may_lack_costs = true;
            profile_warn_incomplete(
                reader->profile,
                "%s:%" PRIu64 ": the costs of %s add up to %.0f, but the totals say %.0f; "
                "the file is probably truncated",
                input->name, input->line, reader->profile->metrics.items[column->metric].name,
                column->sum, claimed);
            break;
        }
    }
    return true;
}

/* Cachegrind ends its files with a summary line, so that line closes the part unless the file names
 * another writer. The values are not checked, since some writers only estimate them. */
static bool read_summary(struct reader *reader, const char *value)
{
    (void)value;
    reader->part.has_summary = true;
    reader->part.closed |=
        reader->writer != CALLGRIND && reader->writer != OTHER_WRITER && reader->writer != XDEBUG;
    return true;
}

static const struct key {
    const char *name;
    bool (*read)(struct reader *reader, const char *value);
    bool opens_part; /* it begins the next part if it follows a body, or repeats in a header */
} keys[] = {
    {"version", read_version, true},   {"creator", read_creator, true},
    {"pid", read_process, true},       {"cmd", read_command, true},
    {"part", read_part_name, true},    {"thread", read_thread, true},
    {"events", read_events, true},     {"positions", read_positions, true},
    {"event", read_event_note, false}, {"desc", read_description, false},
    {"totals", read_totals, false},    {"summary", read_summary, false},
};

/* Cachegrind's header has only desc: lines, a cmd: line, and an events: line that starts with
 * Ir. */
static bool is_header_of_cachegrind(const struct reader *reader, const char *events)
{
    bool has_command = false;
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (!(reader->part.keys & 1U << i))
            continue;
        has_command |= keys[i].read == read_command;
        if (keys[i].read != read_command && keys[i].read != read_description)
            return false;
    }
    return has_command && scan_literal(&events, "Ir") && (!*events || is_blank(*events));
}

bool callgrind_read_key(struct reader *reader, const char *line, const char *colon)
{
    size_t size = (size_t)(colon - line);
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (strncmp(keys[i].name, line, size) != 0 || keys[i].name[size])
            continue;
        if (keys[i].opens_part && (reader->part.has_body || reader->part.keys & 1U << i))
            callgrind_end_part(reader);
        const char *value = skip_blanks(colon + 1);
        if (keys[i].read == read_events && reader->writer == UNNAMED_WRITER &&
            is_header_of_cachegrind(reader, value))
            reader->writer = LIKE_CACHEGRIND;
        reader->part.keys |= 1U << i;
        return keys[i].read(reader, value);
    }
    return true;
}
