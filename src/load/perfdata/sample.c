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
        return take_cursor(body, words + time_words(format), WORD_BYTES);
    uint64_t count = take_u64(body);
    skip_words(body, time_words(format));
    return take_cursor(body, count, words * WORD_BYTES);
}

struct counter take_counter(struct sample *sample)
{
    uint64_t format = sample->event->read_format;
    struct counter counter = {.value = take_u64(&sample->counters)};
    skip_words(&sample->counters, has_bit(format, READ_GROUP) ? 0 : time_words(format));
    counter.id = has_bit(format, READ_ID) ? take_u64(&sample->counters) : 0;
    skip_words(&sample->counters, has_bit(format, READ_LOST));
    return counter;
}

static void read_branches(struct cursor *body, struct sample *sample)
{
    uint64_t format = sample->event->branch_format;
    uint64_t count = take_u64(body);
    skip_words(body, has_bit(format, BRANCH_INDEX));
    struct cursor branches = take_cursor(body, count, BRANCH_BYTES);
    skip_words(body, has_bit(format, BRANCH_COUNTERS) ? count : 0);
    if (has_bit(format, BRANCH_CALL_STACK))
        sample->calls = branches;
}

static void read_registers_and_stack(struct cursor *body, struct sample *sample)
{
    enum { ABI_64 = 2 };
    const struct event *event = sample->event;
    uint64_t abi = has_bit(event->fields, FIELD_REGS_USER) ? take_u64(body) : 0;
    if (abi)
        sample->registers =
            take_cursor(body, (uint64_t)__builtin_popcountll(event->register_mask), WORD_BYTES);
    sample->has_wide_registers = abi & ABI_64;
    uint64_t size = has_bit(event->fields, FIELD_STACK_USER) ? take_u64(body) : 0;
    if (!size)
        return;
    sample->stack = take_items(body, size, 1);
    uint64_t valid_size = take_u64(body);
    if (valid_size < sample->stack.size)
        sample->stack.size = (size_t)valid_size;
}

struct sample sample_read(const struct event *event, struct record *record)
{
    struct cursor *body = &record->body;
    uint64_t fields = event->fields;
    struct sample sample = {event, record_mode(record), .process = UINT32_MAX, .thread = UINT32_MAX,
                            .cpu = UINT32_MAX};
    skip_words(body, has_bit(fields, FIELD_IDENTIFIER));
    if (has_bit(fields, FIELD_IP))
        sample.address = take_u64(body);
    if (has_bit(fields, FIELD_TID)) {
        sample.process = take_u32(body);
        sample.thread = take_u32(body);
    }
    if (has_bit(fields, FIELD_TIME))
        sample.time = take_u64(body);
    uint64_t skipped_fields = 1 << FIELD_ADDR | 1 << FIELD_ID | 1 << FIELD_STREAM_ID;
    skip_words(body, (uint64_t)__builtin_popcountll(fields & skipped_fields));
    if (has_bit(fields, FIELD_CPU)) {
        sample.cpu = take_u32(body);
        take_u32(body);
    }
    sample.period = has_bit(fields, FIELD_PERIOD) ? take_u64(body) : event->period;
    if (has_bit(fields, FIELD_READ))
        sample.counters = read_counters(body, event->read_format);
    if (has_bit(fields, FIELD_CALLCHAIN))
        sample.chain = take_cursor(body, take_u64(body), WORD_BYTES);
    if (has_bit(fields, FIELD_RAW))
        sample.raw = take_cursor(body, take_u32(body), 1);
    if (has_bit(fields, FIELD_BRANCH_STACK))
        read_branches(body, &sample);
    read_registers_and_stack(body, &sample);
    return sample;
}

bool sample_unpack_wait(struct sample *sample)
{
    struct cursor *raw = &sample->raw;
    sample->process = take_u32(raw);
    sample->thread = take_u32(raw);
    sample->period = take_u64(raw);
    sample->chain = take_cursor(raw, take_u64(raw), WORD_BYTES);
    sample->mode = MODE_USER;
    sample->address = 0;
    return !raw->overran;
}
