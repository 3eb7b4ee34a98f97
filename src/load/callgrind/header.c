/* The `key: value` lines, which describe a part and check its sums. */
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
#include "load/callgrind/reader.h"
#include "model/profile.h"
#include "model/thread.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *callgrind_key_end(const char *line)
{
    const char *end = line + strspn(line, "abcdefghijklmnopqrstuvwxyz"
                                          "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return end > line && !callgrind_is_cost_line(line) && *end == ':' ? end : NULL;
}

static uint32_t thread_of_part(struct reader *reader)
{
    struct profile *profile = reader->profile;
    name_id thread = reader->part.thread_name;
    uint64_t key = map_key(reader->process, thread);
    uint32_t number = map_get(&reader->callgrind->threads, key);
    if (number == NO_ID) {
        char *label = format_text("process%s%s%s%s", reader->process ? " " : "",
                                  profile_text(profile, reader->process), thread ? " thread " : "",
                                  profile_text(profile, thread));
        struct thread identity = thread_unknown();
        identity.label = label;
        if (reader->process)
            identity.process = strtoll(profile_text(profile, reader->process), NULL, 10);
        if (thread)
            identity.number = strtoll(profile_text(profile, thread), NULL, 10);
        number = profile_add_thread(profile, identity);
        map_put(&reader->callgrind->threads, key, number);
        free(label);
    }
    return number;
}

bool callgrind_enter_body(struct reader *reader)
{
    if (!reader->columns.count)
        return input_fail(reader->text.input, "no events: line comes before the costs");
    if (reader->part.stray_line)
        return fail_at_line(reader->text.input->error, reader->text.input->name,
                            reader->part.stray_line, "this line is not in Callgrind's format");
    if (!reader->part.has_body)
        reader->part.thread = thread_of_part(reader);
    reader->part.has_body = true;
    reader->part.closed = false;
    return true;
}

void callgrind_end_part(struct reader *reader)
{
    callgrind_leave_function(reader);
    thread_of_part(reader); /* an empty part has a thread too */
    reader->callgrind->described = true;
    reader->text.cut |= reader->by_valgrind && !reader->part.closed;
    array_each (column, &reader->columns)
        column->sum = 0;
    reader->part = (struct part){0};
}

static void tell(struct reader *reader, const char *name, const char *value)
{
    if (!reader->callgrind->described && *value)
        profile_fact(reader->profile, "run", name, "%s", value);
}

static bool read_version(struct reader *reader, const char *value)
{
    uint64_t version;
    const char *at = value;
    if (scan_decimal(&at, &version) && version < 2)
        return true;
    return input_fail(reader->text.input, "version %.20s of the format is not known; 1 is", value);
}

static bool read_creator(struct reader *reader, const char *value)
{
    reader->has_creator = true;
    reader->by_valgrind = starts_with(value, "callgrind-");
    tell(reader, "creator", value);
    return true;
}

static bool read_command(struct reader *reader, const char *value)
{
    struct profile *profile = reader->profile;
    if (!reader->callgrind->described && *value) {
        name_id program = profile_span(profile, value, strcspn(value, " \t"));
        profile->title = path_base(profile_text(profile, program));
    }
    tell(reader, "command", value);
    return true;
}

static bool read_description(struct reader *reader, const char *value)
{
    /* Cachegrind does not name itself, but always begins with its caches. */
    reader->by_valgrind |= !reader->has_creator && starts_with(value, "I1 cache:");
    size_t size = strcspn(value, ":");
    char *name = format_text("%.*s", (int)size, value);
    tell(reader, value[size] ? name : "description",
         value[size] ? skip_blanks(value + size + 1) : value);
    free(name);
    return true;
}

static bool read_process(struct reader *reader, const char *value)
{
    reader->process = profile_name(reader->profile, value);
    return true;
}

static bool read_thread(struct reader *reader, const char *value)
{
    reader->part.thread_name = profile_name(reader->profile, value);
    return true;
}

static bool read_positions(struct reader *reader, const char *value)
{
    static const char *const kinds[MOST_POSITIONS] = {"instr", "bb", "line"};
    const char *at = value;
    reader->position_count = 0;
    for (size_t i = 0; i < MOST_POSITIONS; i++) {
        reader->has_line_position = scan_literal(&at, kinds[i]);
        reader->position_count += reader->has_line_position;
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
    for (size_t size; (size = strcspn(value, " \t")) && profile_within_limits(reader->profile);
         value = skip_blanks(value + size)) {
        uint32_t metric = callgrind_metric(reader->callgrind, value, size);
        if (map_get(&seen, metric) != NO_ID && profile_within_limits(reader->profile))
            input_fail(reader->text.input, "the event %.*s is named twice", (int)size, value);
        map_put(&seen, metric, 0);
        array_push(&reader->columns, (struct column){.metric = metric});
    }
    map_free(&seen);
    return reader->columns.count || input_fail(reader->text.input, "no event is named");
}

static bool read_event(struct reader *reader, const char *value)
{
    callgrind_note_event(reader->callgrind, value);
    return true;
}

static bool read_totals(struct reader *reader, const char *value)
{
    const struct input *input = reader->text.input;
    reader->part.closed = true;
    if (!reader->part.has_body && !reader->by_valgrind)
        return true;
    array_each (column, &reader->columns) {
        double claimed = 0;
        if (*value && !callgrind_scan_cost(&value, &claimed))
            return input_fail(input, "a total is not a 64-bit number");
        /* Sums above 2^53 are rounded. */
        if (fabs(claimed - column->sum) > fabs(claimed) * 1e-12) {
            profile_warn(reader->profile,
                         "%s:%" PRIu64 ": the costs of %s add up to %.0f, but the totals say %.0f; "
                         "the file is probably truncated",
                         input->name, input->line,
                         reader->profile->metrics.items[column->metric].name, column->sum, claimed);
            break;
        }
    }
    return true;
}

/* Cachegrind ends with it. Elsewhere it is only a rough figure. */
static bool read_summary(struct reader *reader, const char *value)
{
    (void)value;
    reader->part.closed |= !reader->has_creator;
    return true;
}

static const struct key {
    const char *name;
    bool (*read)(struct reader *reader, const char *value);
    bool opens_part; /* it stands once in a header, so a second one begins the next part */
} keys[] = {
    {"version", read_version, true},
    {"creator", read_creator, true},
    {"pid", read_process, true},
    {"cmd", read_command, true},
    {"part", NULL, true},
    {"thread", read_thread, true},
    {"events", read_events, true},
    {"positions", read_positions, true},
    {"event", read_event, false},
    {"desc", read_description, false},
    {"totals", read_totals, false},
    {"summary", read_summary, false},
};

bool callgrind_read_key(struct reader *reader, const char *line, const char *colon)
{
    size_t size = (size_t)(colon - line);
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (strncmp(keys[i].name, line, size) != 0 || keys[i].name[size])
            continue;
        if (keys[i].opens_part && (reader->part.has_body || reader->part.keys & 1U << i))
            callgrind_end_part(reader);
        reader->part.keys |= 1U << i;
        return !keys[i].read || keys[i].read(reader, skip_blanks(colon + 1));
    }
    return true;
}
