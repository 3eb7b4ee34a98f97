#include "load/perfdata/events.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "model/profile.h"

#include <inttypes.h>

enum { FLAG_INHERIT = 1, FLAG_NO_USER = 4, FLAG_NO_KERNEL = 5, FLAG_FREQUENCY = 10 };
enum { FLAG_SAMPLE_ID_ALL = 18 };
enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_CACHE = 3, TYPE_RAW };
enum { CONFIG_BPF_OUTPUT = 10 };
/* The fields that follow the time in the sample_id, which ends a record other than a sample. */
enum {
    ID_FIELDS_AFTER_TIME =
        1 << FIELD_ID | 1 << FIELD_STREAM_ID | 1 << FIELD_CPU | 1 << FIELD_IDENTIFIER
};

/* The flags of perf_event_attr are bit fields, which a big-endian compiler lays out from the most
 * significant bit. */
static bool has_flag(uint64_t flags, unsigned flag, enum byte_order order)
{
    return has_bit(flags, order == ENDIAN_BIG ? 63 - flag : flag);
}

static name_id name_by_config(struct profile *profile, uint32_t type, uint64_t config,
                              const char *modifier)
{
    static const char *const names[][10] = {
        {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
         "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"},
        {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
         "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"},
    };
    if (type < COUNT_OF(names) && config < COUNT_OF(*names))
        return profile_intern_printf(profile, "%s%s", names[type][config], modifier);
    if (type == TYPE_RAW)
        return profile_intern_printf(profile, "r%" PRIx64 "%s", config, modifier);
    return profile_intern_printf(profile, "type=%" PRIu32 ",config=0x%" PRIx64 "%s", type, config,
                                 modifier);
}

/* An older perf writes a shorter attr. The cursor returns zeros for the missing fields, which is
 * their default. */
void events_add(struct events *events, struct profile *profile, struct cursor attr,
                struct cursor ids)
{
    enum { BYTES_FROM_FLAGS_TO_BRANCHES = 24 };
    struct event event = {0};
    uint32_t type = cursor_read_u32(&attr);
    cursor_read_u32(&attr); /* the attr's size */
    uint64_t config = cursor_read_u64(&attr);
    event.pmu = type;
    /* On a hybrid processor, the upper half of a generic event's config tells the kind of core. */
    if ((type == TYPE_HARDWARE || type == TYPE_CACHE) && config >> 32) {
        event.pmu = (uint32_t)(config >> 32);
        config = (uint32_t)config;
    }
    event.period = cursor_read_u64(&attr);
    event.fields = cursor_read_u64(&attr);
    event.read_format = cursor_read_u64(&attr);
    uint64_t flags = cursor_read_u64(&attr);
    skip_bytes(&attr, BYTES_FROM_FLAGS_TO_BRANCHES);
    event.branch_format = cursor_read_u64(&attr);
    event.register_mask = cursor_read_u64(&attr);

    event.is_bpf_output = type == TYPE_SOFTWARE && config == CONFIG_BPF_OUTPUT;
    event.inherited = has_flag(flags, FLAG_INHERIT, attr.order);
    event.has_sample_id_all = has_flag(flags, FLAG_SAMPLE_ID_ALL, attr.order);
    /* With -F, the field holds a frequency instead of a period. */
    if (has_flag(flags, FLAG_FREQUENCY, attr.order) || !event.period)
        event.period = 1;
    event.name = name_by_config(profile, type, config,
                                has_flag(flags, FLAG_NO_KERNEL, attr.order) ? ":u"
                                : has_flag(flags, FLAG_NO_USER, attr.order) ? ":k"
                                                                            : "");
    while (ids.remaining.size >= sizeof(uint64_t))
        map_put(&events->by_id, cursor_read_u64(&ids), (uint32_t)events->all.count);
    array_push(&events->all, event);
}

void events_free(struct events *events)
{
    array_free(&events->all);
    map_free(&events->by_id);
    map_free(&events->copy_counts);
}

void events_number_duplicates(struct events *events, struct profile *profile)
{
    while (events->numbered_count < events->all.count) {
        struct event *event = &events->all.items[events->numbered_count++];
        uint64_t key = map_key(event->name, event->pmu);
        uint32_t earlier = map_get(&events->copy_counts, key);
        uint32_t number = earlier == NO_ID ? 1 : earlier + 1;
        map_put(&events->copy_counts, key, number);
        if (number > 1)
            event->name = profile_intern_printf(profile, "%s #%" PRIu32,
                                                profile_text(profile, event->name), number);
    }
}

struct event *events_by_id(const struct events *events, uint64_t id)
{
    uint32_t at = map_get(&events->by_id, id);
    if (at != NO_ID)
        return &events->all.items[at];
    return !id || events->all.count == 1 ? events->all.items : NULL;
}

static size_t count_fields(const struct event *event, uint64_t fields)
{
    return (size_t)__builtin_popcountll(event->fields & fields);
}

/* Finds a field that has `before` words in front of it in a sample, or `after` words behind it in
 * any other record. */
static struct cursor seek_field(const struct record *record, size_t before, size_t after)
{
    struct cursor body = record->body;
    if (record->type == RECORD_SAMPLE)
        skip_u64s(&body, before);
    else
        skip_bytes(&body, body.remaining.size - (after + 1) * sizeof(uint64_t));
    return body;
}

static uint64_t read_field(const struct record *record, size_t before, size_t after)
{
    struct cursor word = seek_field(record, before, after);
    return cursor_read_u64(&word);
}

/* perf puts the id at the same position in the records of all events, so it can be read before the
 * event is known. */
const struct event *record_event(const struct events *events, const struct record *record)
{
    const struct event *first = events->all.items;
    if (events->all.count < 2 || (record->type != RECORD_SAMPLE && !first->has_sample_id_all))
        return first;
    if (has_bit(first->fields, FIELD_IDENTIFIER))
        return events_by_id(events, read_field(record, 0, 0));
    if (!has_bit(first->fields, FIELD_ID))
        return first;
    size_t before =
        count_fields(first, 1 << FIELD_IP | 1 << FIELD_TID | 1 << FIELD_TIME | 1 << FIELD_ADDR);
    size_t after = count_fields(first, 1 << FIELD_STREAM_ID | 1 << FIELD_CPU);
    return events_by_id(events, read_field(record, before, after));
}

uint32_t record_thread(const struct events *events, const struct record *record)
{
    const struct event *event = record_event(events, record);
    if (!event || !has_bit(event->fields, FIELD_TID) || !event->has_sample_id_all)
        return UINT32_MAX;
    struct cursor ids =
        seek_field(record, 0, count_fields(event, 1 << FIELD_TIME | ID_FIELDS_AFTER_TIME));
    cursor_read_u32(&ids); /* the process id */
    return cursor_read_u32(&ids);
}

uint64_t record_time(const struct events *events, const struct record *record)
{
    const struct event *event = record_event(events, record);
    if (!event || !has_bit(event->fields, FIELD_TIME) || !event->has_sample_id_all)
        return 0;
    size_t before = count_fields(event, 1 << FIELD_IDENTIFIER | 1 << FIELD_IP | 1 << FIELD_TID);
    return read_field(record, before, count_fields(event, ID_FIELDS_AFTER_TIME));
}
