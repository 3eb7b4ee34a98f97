#include "load/perfdata/replay.h"

#include "base/array.h"
#include "base/cursor.h"
#include "base/index.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/perf/event_names.h"
#include "load/perfdata/events.h"
#include "load/perfdata/record.h"
#include "load/perfdata/sample.h"
#include "load/perfdata/stack.h"
#include "load/perfdata/stream.h"
#include "load/perfdata/tasks.h"
#include "model/profile.h"

/* The last value of a counter. */
struct reading {
    uint64_t id, thread;
    uint64_t value;
};

/* A sample that was taken in the kernel. Its user-space stack follows in a later record, when the
 * thread returns to user space. */
struct deferred {
    struct perf_sample sample;
    id_list sites;
    uint32_t earlier; /* the previous sample that waits for the same record, or NO_ID */
    bool done;
};

struct replay {
    struct recording *recording;
    struct perf_samples *samples;
    struct replay_counts *replay_counts;
    struct tasks tasks;
    struct stack stack;

    ARRAY(struct reading) readings;
    struct index reading_index;
    ARRAY(struct deferred) deferred;
    struct map deferred_by_cookie;
    uint64_t lost_records, lost_samples;
};

static void charge(struct replay *replay, const struct sample *sample, const struct event *event,
                   uint64_t weight)
{
    const struct stack *stack = &replay->stack;
    bool has_time = has_bit(sample->event->fields, FIELD_TIME) && sample->time <= MAX_FIXED_POINT;
    struct perf_sample charged = {tasks_command(&replay->tasks, sample->thread),
                                  event->name,
                                  (int32_t)sample->process,
                                  (int32_t)sample->thread,
                                  true,
                                  (double)weight,
                                  has_time ? (int64_t)sample->time : NO_TIME,
                                  sample->cpu};
    if (!stack->awaits_user_part) {
        perf_samples_add(replay->samples, &charged, &stack->sites);
        return;
    }
    struct deferred deferred = {charged,
                                .earlier = map_get(&replay->deferred_by_cookie, stack->cookie)};
    array_each (site, &stack->sites)
        array_push(&deferred.sites, *site);
    map_put(&replay->deferred_by_cookie, stack->cookie, (uint32_t)replay->deferred.count);
    array_push(&replay->deferred, deferred);
}

/* In an event group, only the leader is sampled. Each member is charged the increase of its counter
 * since the previous sample. */
static void charge_counters(struct replay *replay, struct sample *sample)
{
    while (sample->counters.remaining.size) {
        struct counter counter = take_counter(sample);
        const struct event *event = events_by_id(&replay->recording->events, counter.id);
        if (!event)
            continue;
        struct reading key = {counter.id, event->inherited ? sample->thread : 0, 0};
        uint32_t at = index_intern(&replay->reading_index, &replay->readings, &key, value);
        uint64_t *last = &replay->readings.items[at].value;
        /* A counter that has decreased belongs to a new thread that reuses an old id. */
        uint64_t increase = counter.value >= *last ? counter.value - *last : counter.value;
        *last = counter.value;
        if (increase)
            charge(replay, sample, event, increase);
    }
}

static bool has_raw_off_cpu_data(const struct replay *replay, const struct event *event)
{
    return event->is_bpf_output && has_bit(event->fields, FIELD_RAW) &&
           starts_with(profile_text(replay->samples->profile, event->name), OFF_CPU_EVENT);
}

static void handle_sample(struct replay *replay, struct record *record)
{
    const struct event *event = record_event(&replay->recording->events, record);
    if (!event) {
        replay->replay_counts->eventless_samples++;
        return;
    }
    events_number_duplicates(&replay->recording->events, replay->samples->profile);
    struct sample sample = sample_read(event, record);
    if (has_raw_off_cpu_data(replay, event))
        record->body.overran |= !sample_unpack_off_cpu(&sample);
    if (record->body.overran)
        return;
    /* In a pipe, the host's name is known only once records have been read. */
    replay->samples->file.node = replay->recording->host;
    stack_read(&replay->stack, &replay->tasks, &sample);
    replay->replay_counts->copied_stacks += has_bit(event->fields, FIELD_STACK_USER);
    replay->replay_counts->chained_stacks += replay->stack.is_chained;
    replay->replay_counts->cut_stacks += replay->stack.is_cut;
    replay->replay_counts->foreign_stacks += replay->stack.is_foreign;
    if (sample.counters.remaining.size && has_bit(event->read_format, READ_ID))
        charge_counters(replay, &sample);
    else
        charge(replay, &sample, event, sample.period);
}

static void complete_deferred(struct replay *replay, struct deferred *deferred, struct cursor chain)
{
    struct stack stack = {.sites = deferred->sites};
    stack_add_user_part(&stack, &replay->tasks, (uint32_t)deferred->sample.process, chain);
    perf_samples_add(replay->samples, &deferred->sample, &stack.sites);
    array_free(&stack.sites);
    deferred->done = true;
}

static void handle_deferred_chain(struct replay *replay, struct cursor *body)
{
    uint64_t cookie = cursor_read_u64(body);
    struct cursor chain = cursor_read_nested(body, cursor_read_u64(body), sizeof(uint64_t));
    for (uint32_t at = map_get(&replay->deferred_by_cookie, cookie); at != NO_ID;
         at = replay->deferred.items[at].earlier)
        complete_deferred(replay, &replay->deferred.items[at], chain);
    map_put(&replay->deferred_by_cookie, cookie, NO_ID);
}

static void handle_switch(struct replay *replay, const struct record *record)
{
    enum { IS_OUT = 13, IS_PREEMPTED = 14 };
    const struct events *events = &replay->recording->events;
    uint64_t time = record_time(events, record);
    enum context_switch change = !has_bit(record->misc, IS_OUT)        ? SWITCH_IN
                                 : has_bit(record->misc, IS_PREEMPTED) ? SWITCH_OUT_PREEMPTED
                                                                       : SWITCH_OUT;
    if (time && time <= MAX_FIXED_POINT)
        perf_samples_switch(replay->samples, (int32_t)record_thread(events, record), (int64_t)time,
                            change);
}

static bool handle_record(void *state, struct record *record)
{
    enum { DROPPED_BY_FILTER = 15 };
    struct replay *replay = state;
    switch (record->type) {
    case RECORD_SAMPLE:
        handle_sample(replay, record);
        break;
    case RECORD_DEFERRED_CHAIN:
        handle_deferred_chain(replay, &record->body);
        break;
    case RECORD_SWITCH:
    case RECORD_SWITCH_CPU_WIDE:
        handle_switch(replay, record);
        break;
    case RECORD_THROTTLE:
        replay->replay_counts->throttles++;
        break;
    case RECORD_LOST_SAMPLES:
        if (!has_bit(record->misc, DROPPED_BY_FILTER))
            replay->lost_samples += cursor_read_u64(&record->body);
        break;
    case RECORD_LOST:
        skip_u64s(&record->body, 1);
        replay->lost_records += cursor_read_u64(&record->body);
        break;
    default:
        tasks_apply(&replay->tasks, record);
    }
    return record_check_overrun(record, replay->recording->load->error);
}

bool replay_recording(struct recording *recording, struct modules *modules,
                      struct perf_samples *samples, struct replay_counts *replay_counts)
{
    struct replay replay = {recording, samples, replay_counts,
                            .tasks = {.recording = recording, .modules = modules}};
    bool read = stream_records(recording, handle_record, &replay);
    array_each (deferred, &replay.deferred)
        if (!deferred->done)
            complete_deferred(&replay, deferred, (struct cursor){0});
    /* perf may report the same loss in both kinds of record. */
    samples->lost +=
        replay.lost_records > replay.lost_samples ? replay.lost_records : replay.lost_samples;

    tasks_free(&replay.tasks);
    array_free(&replay.stack.sites);
    array_free(&replay.readings);
    index_free(&replay.reading_index);
    array_free(&replay.deferred);
    map_free(&replay.deferred_by_cookie);
    return read;
}
