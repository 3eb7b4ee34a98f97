#include "load/recording/log_reader.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/protobuf.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/perfdata/build_id.h"
#include "load/recording/spins.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/range.h"
#include "model/time/time_store.h"
#include "model/time/times.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The longest time that a log may state, in units of LOG_TIME_UNIT. Adding the start time to it
 * cannot overflow. */
#define MAX_LOG_TIME ((uint64_t)MAX_FIXED_POINT / 4 / LOG_TIME_UNIT)
#define MAX_START_TIME ((uint64_t)MAX_FIXED_POINT / 4 * 3)

struct logged_span {
    uint32_t path;
    enum log_state state;
    uint64_t start, length;
};

struct logged_thread {
    struct thread identity;
    uint32_t profile_index; /* NO_ID until the thread's first span */
    uint64_t end;           /* of its last span */
    /* The stack of its last span, if that is a sleep that may go on; otherwise 0. */
    uint32_t sleep_path;
    struct recent_spin spin;
    ARRAY(struct logged_span) stackless_spans; /* held until the next sample; see spins.h */
};

struct log {
    struct job *job;
    struct profile *profile;
    /* These give the job's id for each of this log's numbers. The number 0 stands for none. */
    id_list names, modules, sites, paths;
    ARRAY(struct logged_thread) threads;
    id_list threads_with_spans; /* in the order that they will have in the profile */
    perf_call_list calls;

    const char *host;
    int64_t start;
    uint64_t totals[LOG_TOTAL_LIMIT];
    double cpu_time;
    bool has_ended;
    const char *problem; /* what is wrong with the current record, or NULL */
};

enum { MAX_FIELDS = LOG_TOTAL_LIMIT };

/* Stores a record's fields at their field numbers. Missing fields are zero. */
static void parse_fields(struct log *log, struct bytes rest, struct wire_field fields[MAX_FIELDS])
{
    memset(fields, 0, MAX_FIELDS * sizeof *fields);
    struct wire_field field;
    while (wire_read_field(&rest, &field) == WIRE_OK)
        if (field.number < MAX_FIELDS)
            fields[field.number] = field;
    if (rest.size)
        log->problem = "a record is damaged";
}

static uint64_t read_varint(struct log *log, struct bytes *rest)
{
    uint64_t number;
    if (wire_read_varint(rest, &number) == WIRE_OK)
        return number;
    log->problem = "a record is too short";
    return 0;
}

static uint32_t look_up(struct log *log, const id_list *list, uint64_t number)
{
    if (number < list->count)
        return list->items[number];
    log->problem = "a record refers to something that no earlier one defines";
    return 0;
}

static name_id intern_bytes(const struct log *log, struct bytes text)
{
    return text.size ? profile_intern_bytes(log->profile, (const char *)text.at, text.size)
                     : NO_NAME;
}

static const char *field_text(const struct log *log, struct wire_field field)
{
    return field.bytes.size ? profile_text(log->profile, intern_bytes(log, field.bytes)) : NULL;
}

static uint64_t checked_add_time(struct log *log, uint64_t time, uint64_t length)
{
    if (length <= MAX_LOG_TIME - time)
        return time + length;
    log->problem = "a time is out of range";
    return time;
}

static void read_start(struct log *log, struct bytes content)
{
    struct wire_field fields[MAX_FIELDS];
    parse_fields(log, content, fields);
    if (fields[START_TIME].value > MAX_START_TIME)
        log->problem = "a time is out of range";
    log->start = (int64_t)fields[START_TIME].value;
    log->host = field_text(log, fields[START_HOST]);
    log->totals[TOTAL_PERIOD] = fields[START_PERIOD].value;
    name_id name = intern_bytes(log, fields[START_JOB].bytes);
    if (!log->job->name)
        log->job->name = name;
    log->job->other_jobs += name != log->job->name;
}

static void read_module(struct log *log, struct bytes content)
{
    struct wire_field fields[MAX_FIELDS];
    parse_fields(log, content, fields);
    struct job_module module = {intern_bytes(log, fields[MODULE_PATH].bytes),
                                build_id_name(log->profile, fields[MODULE_BUILD_ID].bytes),
                                .mtime = fields[MODULE_MTIME].value};
    array_push(&log->modules, job_module(log->job, module));
}

static struct place read_place(struct log *log, struct bytes *rest)
{
    name_id file = look_up(log, &log->names, read_varint(log, rest));
    return (struct place){file, (uint32_t)read_varint(log, rest)};
}

static void read_site(struct log *log, struct bytes rest)
{
    uint32_t module = look_up(log, &log->modules, read_varint(log, &rest));
    uint64_t address = read_varint(log, &rest);
    log->calls.count = 0;
    do {
        struct perf_call call = {.name = look_up(log, &log->names, read_varint(log, &rest))};
        call.place = read_place(log, &rest);
        call.definition = read_place(log, &rest);
        array_push(&log->calls, call);
    } while (rest.size && !log->problem);
    array_push(&log->sites, job_site(log->job, module, address, &log->calls));
}

static void read_nodes(struct log *log, struct bytes rest)
{
    while (rest.size && !log->problem) {
        /* The parent is stored as its distance back from the new node. */
        uint32_t parent = look_up(log, &log->paths, log->paths.count - read_varint(log, &rest));
        uint32_t site = look_up(log, &log->sites, read_varint(log, &rest));
        if (site == NO_ID || log->problem) {
            log->problem = "a node of a stack has no parent or no site";
            return;
        }
        struct scope scope = {parent, parent ? KIND_CALL : KIND_ENTRY,
                              .procedure = parent ? site : log->job->sites.items[site].name};
        struct merger *paths = &log->job->samples.paths;
        array_push(&log->paths, merger_intern_child(paths, scope));
        spins_note_path(&log->job->spins, &paths->nodes, array_last(&log->paths),
                        profile_text(log->profile, log->job->sites.items[site].name));
    }
}

static void read_thread(struct log *log, struct bytes content)
{
    struct wire_field fields[MAX_FIELDS];
    parse_fields(log, content, fields);
    uint64_t number = fields[THREAD_NUMBER].value;
    if (number == log->threads.count)
        array_push(&log->threads, (struct logged_thread){
                                      .profile_index = NO_ID,
                                      .end = checked_add_time(log, 0, fields[THREAD_START].value)});
    if (number >= log->threads.count) {
        log->problem = "the threads are not numbered in order";
        return;
    }
    uint32_t rank_plus_one = (uint32_t)fields[THREAD_RANK_PLUS_ONE].value;
    log->threads.items[number].identity = (struct thread){
        .node = log->host,
        .rank = rank_plus_one ? (int64_t)rank_plus_one - 1 : UNKNOWN_NUMBER,
        .process = (uint32_t)fields[THREAD_PROCESS_ID].value,
        .number = (uint32_t)fields[THREAD_ID].value,
        .command = field_text(log, fields[THREAD_COMMAND]),
        .affinity = field_text(log, fields[THREAD_AFFINITY]),
    };
    if (fields[THREAD_RANK_COUNT].value > log->job->rank_count)
        log->job->rank_count = fields[THREAD_RANK_COUNT].value;
    if (fields[THREAD_BINDING_OPTION].bytes.size)
        log->profile->resources.binding_option = field_text(log, fields[THREAD_BINDING_OPTION]);
}

/* Reads a thread's number and returns the thread, or NULL if it is not defined. */
static struct logged_thread *read_thread_number(struct log *log, struct bytes *rest)
{
    uint64_t number = read_varint(log, rest);
    if (number < log->threads.count && !log->problem)
        return &log->threads.items[number];
    log->problem = "a record names an unknown thread";
    return NULL;
}

static int64_t absolute_time(const struct log *log, uint64_t time)
{
    return log->start + (int64_t)time * LOG_TIME_UNIT;
}

static void charge(struct log *log, const struct logged_thread *thread, struct logged_span span)
{
    struct job *job = log->job;
    struct merger *paths = &job->samples.paths;
    bool is_running = span.state != STATE_ASLEEP && span.state != STATE_READY;
    uint16_t last_metric = is_running ? CPU_TIME : WALL_TIME;
    struct time_record record = {
        absolute_time(log, span.start), (int64_t)span.length * LOG_TIME_UNIT,
        job_state_path(job, span.path, span.state), last_metric, TIME_SPAN};
    double seconds = time_in_seconds(record.amount);
    for (uint16_t metric = WALL_TIME; metric <= last_metric; metric++) {
        merger_add_cost(paths, thread->profile_index, record.slot, metric, seconds);
        job->seconds[metric] += seconds;
        if (log->totals[TOTAL_PERIOD])
            job->periods[metric] += (double)record.amount / (double)log->totals[TOTAL_PERIOD];
    }
    log->cpu_time += is_running ? seconds : 0;
    if (!job->load->options->skips_times)
        time_store_add(&paths->times, thread->profile_index, record);
}

static void charge_stackless_spans(struct log *log, struct logged_thread *thread)
{
    array_each (span, &thread->stackless_spans) {
        span->path = thread->spin.loop ? thread->spin.loop : span->path;
        charge(log, thread, *span);
    }
    thread->stackless_spans.count = 0;
}

static void add_span(struct log *log, struct logged_thread *thread, uint32_t path,
                     enum log_state state, uint64_t length)
{
    const scope_list *paths = &log->job->samples.paths.nodes;
    struct logged_span span = {path, state, thread->end, length};
    thread->end = checked_add_time(log, thread->end, length);
    if (!length || log->problem)
        return;
    if ((state == STATE_SYSTEM || state == STATE_READY) && !paths->items[path].parent) {
        array_push(&thread->stackless_spans, span);
        return;
    }
    if (state == STATE_RUNNING || state == STATE_ASLEEP) {
        uint64_t samples = length * LOG_TIME_UNIT / (log->totals[TOTAL_PERIOD] | 1);
        /* The recorder samples in bursts only if a thread makes many context switches. */
        bool switches_often = log->totals[TOTAL_TIME_BETWEEN_BURSTS] > 0;
        spins_note_sample(&log->job->spins, paths, path, samples ? samples : 1, switches_often,
                          &thread->spin);
        charge_stackless_spans(log, thread);
    }
    charge(log, thread, span);
}

static void add_cpu_move(struct log *log, const struct logged_thread *thread, uint32_t cpu)
{
    int64_t time = absolute_time(log, thread->end);
    if (!log->job->load->options->skips_times)
        time_store_add_schedule(&log->job->samples.paths.times, thread->profile_index,
                                (struct schedule_record){{time, time}, SCHEDULE_CPU, cpu});
}

static void read_spans(struct log *log, struct bytes rest)
{
    struct logged_thread *thread = read_thread_number(log, &rest);
    if (thread && thread->profile_index == NO_ID) {
        thread->profile_index =
            log->profile->threads.count + (uint32_t)log->threads_with_spans.count;
        array_push(&log->threads_with_spans, (uint32_t)(thread - log->threads.items));
    }
    while (thread && rest.size && !log->problem && meter_step(&log->profile->meter, 1)) {
        uint64_t path_and_state = read_varint(log, &rest);
        uint64_t length = read_varint(log, &rest);
        enum log_state state = path_and_state & ((1 << LOG_STATE_BITS) - 1);
        /* The thread moved to another CPU, whose number takes the place of the path. */
        if (state == STATE_MOVED) {
            add_cpu_move(log, thread, (uint32_t)(path_and_state >> LOG_STATE_BITS));
            continue;
        }
        uint32_t path = look_up(log, &log->paths, path_and_state >> LOG_STATE_BITS);
        if (!path)
            log->problem = "a span has no stack";
        add_span(log, thread, path, state, length);
        thread->sleep_path = state == STATE_ASLEEP ? path : 0;
    }
}

static void read_thread_end(struct log *log, struct bytes rest)
{
    struct logged_thread *thread = read_thread_number(log, &rest);
    if (thread)
        thread->sleep_path = 0;
}

static void read_totals(struct log *log, struct bytes content)
{
    struct wire_field fields[MAX_FIELDS];
    parse_fields(log, content, fields);
    for (size_t total = 0; total < LOG_TOTAL_LIMIT; total++)
        log->totals[total] = fields[total].value;
    checked_add_time(log, 0, log->totals[TOTAL_TIME]);
}

static void read_name(struct log *log, struct bytes text)
{
    array_push(&log->names, intern_bytes(log, text));
}

static void read_record(struct log *log, struct wire_field record)
{
    static void (*const readers[])(struct log *, struct bytes) = {
        [LOG_START] = read_start,           [LOG_NAME] = read_name,
        [LOG_MODULE] = read_module,         [LOG_SITE] = read_site,
        [LOG_NODES] = read_nodes,           [LOG_THREAD] = read_thread,
        [LOG_THREAD_END] = read_thread_end, [LOG_SPANS] = read_spans,
        [LOG_TOTALS] = read_totals,
    };
    if (log->has_ended)
        log->problem = "there is more after the end of the log";
    else if (record.number <= LOG_END && record.type != WIRE_BYTES)
        log->problem = "a record is damaged";
    else if (record.number < COUNT_OF(readers))
        readers[record.number](log, record.bytes);
    log->has_ended = record.number == LOG_END;
}

static void finish(struct log *log)
{
    struct job *job = log->job;
    uint64_t end = log->totals[TOTAL_TIME];
    array_each (number, &log->threads_with_spans) {
        struct logged_thread *thread = &log->threads.items[*number];
        if (thread->sleep_path && thread->end < end)
            add_span(log, thread, thread->sleep_path, STATE_ASLEEP, end - thread->end);
        charge_stackless_spans(log, thread);
        profile_add_thread(log->profile, thread->identity);
    }
    for (size_t total = 0; total < LOG_TOTAL_LIMIT; total++) {
        /* The ranks on a node share a cgroup, so they all report the same throttling. */
        bool is_summed = total != TOTAL_PEAK_MEMORY && total != TOTAL_THROTTLED_TIME;
        if (is_summed)
            job->totals[total] += log->totals[total];
        else if (log->totals[total] > job->totals[total])
            job->totals[total] = log->totals[total];
    }
    for (size_t metric = WALL_TIME; metric <= CPU_TIME && log->totals[TOTAL_PERIOD]; metric++)
        job->periods[metric] -= (double)log->totals[TOTAL_TIME_BETWEEN_BURSTS] * LOG_TIME_UNIT /
                                (double)log->totals[TOTAL_PERIOD];
    double all_cpu_time =
        (double)log->totals[TOTAL_CPU_TIME] * LOG_TIME_UNIT / NANOSECONDS_PER_SECOND;
    job->unseen_cpu_time += all_cpu_time > log->cpu_time ? all_cpu_time - log->cpu_time : 0;
    if (end)
        job->recorder_load =
            fmax(job->recorder_load, (double)log->totals[TOTAL_RECORDER_TIME] / (double)end);
    job->unended_logs += !log->has_ended;
}

/* A log whose first line is not yet written is empty. */
static bool skip_version(struct input *input, struct bytes *rest)
{
    const char *at = (const char *)rest->at;
    uint64_t version;
    if (!rest->size)
        return !failed(input->error);
    if (!scan_literal(&at, LOG_MAGIC) || !scan_decimal(&at, &version) || !scan_literal(&at, "\n"))
        return fail_at_line(input->error, input->name, 1, "expected the recording's version");
    if (version != LOG_VERSION)
        return fail(input->error, "%s: a recording of version %" PRIu64 " needs a newer proftree",
                    input->name, version);
    size_t size = (size_t)(at - (const char *)rest->at);
    *rest = (struct bytes){rest->at + size, rest->size - size};
    return true;
}

bool log_read(struct job *job, struct input *input)
{
    struct log log = {.job = job, .profile = job->profile};
    array_push(&log.names, NO_NAME);
    array_push(&log.modules, job_module(job, (struct job_module){0}));
    array_push(&log.sites, NO_ID);
    array_push(&log.paths, 0);
    struct bytes all = input_read_all(input);
    struct bytes rest = all;
    for (bool has_more = skip_version(input, &rest); has_more;) {
        size_t offset = all.size - rest.size;
        struct wire_field record;
        enum wire_status status = wire_read_field(&rest, &record);
        if (status == WIRE_OK)
            read_record(&log, record);
        else if (status == WIRE_MALFORMED || (status == WIRE_TRUNCATED && log.has_ended))
            log.problem = "a record is damaged";
        if (log.problem)
            fail_at_byte(input->error, input->name, offset, "%s", log.problem);
        has_more = status == WIRE_OK && !log.problem && profile_is_ok(log.profile);
    }
    if (!failed(input->error) && profile_is_ok(log.profile))
        finish(&log);
    array_free(&log.names);
    array_free(&log.modules);
    array_free(&log.sites);
    array_free(&log.paths);
    array_each (thread, &log.threads)
        array_free(&thread->stackless_spans);
    array_free(&log.threads);
    array_free(&log.threads_with_spans);
    array_free(&log.calls);
    return !failed(input->error);
}
