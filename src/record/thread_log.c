#include "record/thread_log.h"

#include "base/array.h"
#include "base/protobuf.h"
#include "record/log_writer.h"

void thread_log_identify(struct thread_log *log, const struct thread_identity *identity)
{
    const struct placement *placement = &identity->placement;
    wire_buffer content = {0};
    wire_put_nonzero(&content, THREAD_NUMBER, log->number);
    wire_put_nonzero(&content, THREAD_START, (uint64_t)log->start / LOG_TIME_UNIT);
    wire_put_nonzero(&content, THREAD_PROCESS_ID, (uint64_t)identity->process);
    wire_put_nonzero(&content, THREAD_ID, (uint64_t)identity->thread);
    log_put_text(&content, THREAD_COMMAND, identity->command);
    log_put_text(&content, THREAD_AFFINITY, identity->affinity);
    wire_put_nonzero(&content, THREAD_RANK_PLUS_ONE, placement->has_rank ? placement->rank + 1 : 0);
    wire_put_nonzero(&content, THREAD_RANK_COUNT, placement->rank_count);
    log_put_text(&content, THREAD_BINDING_OPTION, placement->binding_option);
    log_add_record(log->tree->log, LOG_THREAD, &content);
    array_free(&content);
}

static void put_pair(struct thread_log *log, uint64_t node_and_state, int64_t length)
{
    if (!log->spans.count)
        wire_add_varint(&log->spans, log->number);
    wire_add_varint(&log->spans, node_and_state);
    wire_add_varint(&log->spans, (uint64_t)length);
}

static void close_span(struct thread_log *log)
{
    if (!log->open_span)
        return;
    int64_t end = log->end / LOG_TIME_UNIT - log->start / LOG_TIME_UNIT;
    put_pair(log, log->open_span, end - log->written_end);
    log->written_end = end;
    log->open_span = 0;
}

void thread_log_add(struct thread_log *log, uint32_t node, enum log_state state, int64_t length)
{
    uint64_t span = (uint64_t)node << LOG_STATE_BITS | state;
    /* A sleep of length 0 is kept, because it records the stack at which the thread now sleeps. */
    if (length <= 0 && state != STATE_ASLEEP)
        return;
    if (span != log->open_span)
        close_span(log);
    log->open_span = span;
    log->end += length > 0 ? length : 0;
}

void thread_log_set_cpu(struct thread_log *log, uint32_t cpu)
{
    if (cpu + 1 == log->cpu_plus_one)
        return;
    log->cpu_plus_one = cpu + 1;
    close_span(log);
    put_pair(log, (uint64_t)cpu << LOG_STATE_BITS | STATE_MOVED, 0);
}

void thread_log_flush(struct thread_log *log)
{
    close_span(log);
    if (!log->spans.count)
        return;
    call_tree_flush(log->tree);
    log_add_record(log->tree->log, LOG_SPANS, &log->spans);
}

void thread_log_close(struct thread_log *log, bool has_exited)
{
    thread_log_flush(log);
    if (has_exited) {
        wire_add_varint(&log->spans, log->number);
        log_add_record(log->tree->log, LOG_THREAD_END, &log->spans);
    }
    array_free(&log->spans);
}
