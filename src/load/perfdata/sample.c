#include "load/perfdata/sample.h"

#include "base/cursor.h"
#include "load/perfdata/record.h"

enum { BRANCH_CALL_STACK = 11, BRANCH_INDEX = 17, BRANCH_COUNTERS = 19 };
enum { WORD_BYTES = sizeof(uint64_t), BRANCH_BYTES = 3 * WORD_BYTES };

static size_t time_words(uint64_t format)
{
    return (size_t)has_bit(format, READ_ENABLED) + has_bit(format, READ_RUNNING);
}

static struct cursor read_counters(struct cursor *body, uint64_t format)
{
    size_t words = (size_t)1 + has_bit(format, READ_ID) + has_bit(format, READ_LOST);
    if (!has_bit(format, READ_GROUP))
        return cursor_read_nested(body, words + time_words(format), WORD_BYTES);
    uint64_t count = cursor_read_u64(body);
    skip_u64s(body, time_words(format));
    return cursor_read_nested(body, count, words * WORD_BYTES);
}

struct counter take_counter(struct sample *sample)
{
    uint64_t format = sample->event->read_format;
    struct counter counter = {.value = cursor_read_u64(&sample->counters)};
    skip_u64s(&sample->counters, has_bit(format, READ_GROUP) ? 0 : time_words(format));
    counter.id = has_bit(format, READ_ID) ? cursor_read_u64(&sample->counters) : 0;
    skip_u64s(&sample->counters, has_bit(format, READ_LOST));
    return counter;
}

static void read_branches(struct cursor *body, struct sample *sample)
{
    uint64_t format = sample->event->branch_format;
    uint64_t count = cursor_read_u64(body);
    skip_u64s(body, has_bit(format, BRANCH_INDEX));
    struct cursor branches = cursor_read_nested(body, count, BRANCH_BYTES);
    skip_u64s(body, has_bit(format, BRANCH_COUNTERS) ? count : 0);
    if (has_bit(format, BRANCH_CALL_STACK))
        sample->calls = branches;
}

static void read_registers_and_stack(struct cursor *body, struct sample *sample)
{
    enum { ABI_64 = 2 };
    const struct event *event = sample->event;
    uint64_t abi = has_bit(event->fields, FIELD_REGS_USER) ? cursor_read_u64(body) : 0;
    if (abi)
        sample->registers = cursor_read_nested(
            body, (uint64_t)__builtin_popcountll(event->register_mask), WORD_BYTES);
    sample->has_64_bit_registers = abi & ABI_64;
    uint64_t size = has_bit(event->fields, FIELD_STACK_USER) ? cursor_read_u64(body) : 0;
    if (!size)
        return;
    sample->stack = cursor_read_items(body, size, 1);
    uint64_t valid_size = cursor_read_u64(body);
    if (valid_size < sample->stack.size)
        sample->stack.size = (size_t)valid_size;
}

struct sample sample_read(const struct event *event, struct record *record)
{
    struct cursor *body = &record->body;
    uint64_t fields = event->fields;
    struct sample sample = {event, record_mode(record), .process = UINT32_MAX, .thread = UINT32_MAX,
                            .cpu = UINT32_MAX};
    skip_u64s(body, has_bit(fields, FIELD_IDENTIFIER));
    if (has_bit(fields, FIELD_IP))
        sample.address = cursor_read_u64(body);
    if (has_bit(fields, FIELD_TID)) {
        sample.process = cursor_read_u32(body);
        sample.thread = cursor_read_u32(body);
    }
    if (has_bit(fields, FIELD_TIME))
        sample.time = cursor_read_u64(body);
    uint64_t skipped_fields = 1 << FIELD_ADDR | 1 << FIELD_ID | 1 << FIELD_STREAM_ID;
    skip_u64s(body, (uint64_t)__builtin_popcountll(fields & skipped_fields));
    if (has_bit(fields, FIELD_CPU)) {
        sample.cpu = cursor_read_u32(body);
        cursor_read_u32(body);
    }
    sample.period = has_bit(fields, FIELD_PERIOD) ? cursor_read_u64(body) : event->period;
    if (has_bit(fields, FIELD_READ))
        sample.counters = read_counters(body, event->read_format);
    if (has_bit(fields, FIELD_CALLCHAIN))
        sample.chain = cursor_read_nested(body, cursor_read_u64(body), WORD_BYTES);
    if (has_bit(fields, FIELD_RAW))
        sample.raw = cursor_read_nested(body, cursor_read_u32(body), 1);
    if (has_bit(fields, FIELD_BRANCH_STACK))
        read_branches(body, &sample);
    read_registers_and_stack(body, &sample);
    return sample;
}

bool sample_unpack_off_cpu(struct sample *sample)
{
    struct cursor *raw = &sample->raw;
    sample->process = cursor_read_u32(raw);
    sample->thread = cursor_read_u32(raw);
    sample->period = cursor_read_u64(raw);
    sample->chain = cursor_read_nested(raw, cursor_read_u64(raw), WORD_BYTES);
    sample->mode = MODE_USER;
    sample->address = 0;
    return !raw->overran;
}
