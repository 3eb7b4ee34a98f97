#include "record/recorder.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/protobuf.h"
#include "base/scan.h"
#include "record/call_tree.h"
#include "record/log_format.h"
#include "record/log_writer.h"
#include "record/permission.h"
#include "record/proc.h"
#include "record/ring.h"
#include "record/thread_log.h"
#include "record/thread_watch.h"
#include "record/usage.h"
#include "symbols/registers.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum {
    SECOND = 1000000000,
    /* The sampling period doubles after this many periods, which is about each time that the run's
     * length doubles. */
    PERIODS_AT_ONE_RATE = 3000,
    MAX_PERIOD = 2 * SECOND,
    MAX_LIVE_PERIOD = SECOND / 10,
    /* Ring buffers use locked memory, which is scarce. Once there are this many, a thread gets a
     * ring only when it runs. */
    RINGS_BEFORE_RATIONING = 48,
};

struct process {
    struct watched_process watched;
    bool is_root; /* no watched parent will inherit its I/O counts */
    struct proc_file io_file;
    struct io_bytes io;
};

struct recorder {
    struct sampler sampler;
    /* Kept open until recorder_add, since the kernel is slow to open the first perf event. */
    struct ring probe_ring;
    int64_t max_period, next_doubling, next_flush;
    unsigned seed;

    ARRAY(struct process *) processes;
    ARRAY(struct thread_watch *) threads;
    struct map process_by_id, thread_by_id; /* used as sets of the ids that are watched */
    size_t ring_count;
    bool rings_are_scarce; /* locked memory or file descriptors ran out during this step */
    id_list found_children, listed_threads;

    struct io_bytes io_before_attach, io_of_exited;
    struct throttling throttling;
};

struct recorder *recorder_open(struct recorder_settings settings, struct error *error)
{
    uint32_t rate = settings.rate ? settings.rate : DEFAULT_SAMPLE_RATE;
    /* A period that is a round number would fall in step with a program's own timers. */
    int64_t period = (int64_t)(0.9871 * SECOND / rate);
    struct utsname system;
    uname(&system);
    struct ring_settings wanted = {register_layout_find(system.machine, 0), period,
                                   .bytes = rate > 2 * DEFAULT_SAMPLE_RATE ? 512 << 10 : 128 << 10};
    struct ring probe_ring = {0};
    if (!permission_open_ring(&probe_ring, wanted, error))
        return NULL;
    wanted.samples_kernel = probe_ring.settings.samples_kernel;

    struct recorder *recorder = allocate(1, sizeof *recorder);
    recorder->probe_ring = probe_ring;
    recorder->sampler.settings = wanted;
    recorder->sampler.walk.tree = &recorder->sampler.tree;
    recorder->sampler.walk.layout = wanted.layout;
    recorder->max_period = settings.is_shown_live ? MAX_LIVE_PERIOD : MAX_PERIOD;
    recorder->next_doubling = PERIODS_AT_ONE_RATE * period;
    return recorder;
}

bool recorder_start(struct recorder *recorder, int file, const char *job, struct error *error)
{
    struct sampler *sampler = &recorder->sampler;
    if (dprintf(file, LOG_MAGIC "%d\n", LOG_VERSION) < 0 ||
        !(sampler->tree.log = log_writer_open(file)))
        return fail(error, "cannot start the recording: %s", strerror(errno));
    struct utsname system;
    struct timespec time;
    uname(&system);
    clock_gettime(CLOCK_REALTIME, &time);
    sampler->origin = sampler_now(sampler);
    wire_buffer content = {0};
    log_put_text(&content, START_JOB, job);
    log_put_text(&content, START_HOST, system.nodename);
    wire_put_nonzero(&content, START_TIME, (uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
    wire_put_nonzero(&content, START_PERIOD, (uint64_t)sampler->settings.period);
    log_add_record(sampler->tree.log, LOG_START, &content);
    array_free(&content);
    return true;
}

/* Raises the limit of open files, since keeping each thread's files in /proc open is much cheaper
 * than opening them for every read. */
static void raise_open_file_limit(struct proc_reader *reader)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0)
        reader->spare_descriptors = limit.rlim_cur < INT_MAX ? (int)limit.rlim_cur / 2 : INT_MAX;
}

static bool is_in(const struct map *map, pid_t id)
{
    return map_get(map, (uint64_t)id) != NO_ID;
}

static void find_threads(struct recorder *recorder, struct watched_process *process, bool is_new)
{
    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%d/task", process->code.pid);
    proc_list(&recorder->listed_threads, folder);
    array_each (id, &recorder->listed_threads) {
        struct thread_watch *watch =
            is_in(&recorder->thread_by_id, (pid_t)*id)
                ? NULL
                : thread_watch_open(&recorder->sampler, process, (pid_t)*id, is_new);
        if (!watch)
            continue;
        map_put(&recorder->thread_by_id, *id, 0);
        array_push(&recorder->threads, watch);
        process->thread_count++;
    }
}

/* Adds the thread's children to `found_children`. */
static void find_children(struct recorder *recorder, struct thread_watch *watch)
{
    const char *at = proc_read(&recorder->sampler.reader, &watch->children);
    for (uint64_t id; at && scan_decimal(&at, &id); at = skip_blanks(at))
        array_push(&recorder->found_children, (uint32_t)id);
}

static void add_process(struct recorder *recorder, pid_t id, bool is_new, bool is_root)
{
    if (is_in(&recorder->process_by_id, id) || id == getpid())
        return;
    struct process *process = allocate(1, sizeof *process);
    *process = (struct process){{.code.pid = id}, is_root, .io_file = {id, 0, "io", 0}};
    size_t first = recorder->threads.count;
    find_threads(recorder, &process->watched, is_new);
    if (!process->watched.thread_count) {
        free(process);
        return;
    }
    map_put(&recorder->process_by_id, (uint64_t)id, 0);
    array_push(&recorder->processes, process);
    if (is_root || !is_new)
        usage_read_io(&recorder->sampler.reader, &process->io_file, &process->io);
    if (is_new)
        return;
    /* The process was already running. Its I/O so far must not count, and its children must be
     * found now, since a thread that stays asleep is never asked for them. */
    recorder->io_before_attach.read += process->io.read;
    recorder->io_before_attach.written += process->io.written;
    for (size_t at = first; at < recorder->threads.count; at++)
        find_children(recorder, recorder->threads.items[at]);
}

static void add_found_children(struct recorder *recorder, bool are_new)
{
    for (size_t at = 0; at < recorder->found_children.count; at++)
        add_process(recorder, (pid_t)recorder->found_children.items[at], are_new, false);
    recorder->found_children.count = 0;
}

void recorder_add(struct recorder *recorder, pid_t process, bool is_new)
{
    ring_close(&recorder->probe_ring);
    if (!recorder->throttling.files.count) {
        raise_open_file_limit(&recorder->sampler.reader);
        recorder->throttling = throttling_open(&recorder->sampler.reader, process);
    }
    add_process(recorder, process, is_new, true);
    add_found_children(recorder, is_new);
}

/* Frees locked memory by closing the ring of the thread that has slept longest. Returns false if no
 * thread qualifies. */
static bool close_idle_ring(struct recorder *recorder, int64_t now)
{
    enum { LONG_SLEEP = 10 /* periods */ };
    struct thread_watch *longest = NULL;
    int64_t since = now - LONG_SLEEP * recorder->sampler.settings.period;
    array_each (each, &recorder->threads) {
        struct thread_watch *watch = *each;
        if (watch && watch->ring.page && watch->is_asleep && watch->asleep_since < since &&
            ring_is_empty(&watch->ring)) {
            longest = watch;
            since = watch->asleep_since;
        }
    }
    if (longest)
        thread_watch_close_ring(longest);
    return longest != NULL;
}

/* Opens a ring for a thread that needs one. An existing ring is reopened when the period has
 * changed, or when rings have been made smaller to save locked memory. */
static void update_ring(struct recorder *recorder, struct thread_watch *watch, int64_t now)
{
    const struct ring_settings *wanted = &recorder->sampler.settings;
    const struct ring_settings *current = &watch->ring.settings;
    bool is_busy = !watch->is_asleep || watch->pending_unsampled > wanted->period / 4;
    bool needs_new_ring = watch->ring.page
                              ? current->period != wanted->period || current->bytes != wanted->bytes
                              : !watch->ring_was_refused && !watch->bursts.pause_left &&
                                    !recorder->rings_are_scarce &&
                                    (is_busy || recorder->ring_count < RINGS_BEFORE_RATIONING);
    if (!needs_new_ring)
        return;
    recorder->ring_count += !watch->ring.page;
    if (thread_watch_open_ring(watch) == RING_LACKS_MEMORY && is_busy)
        recorder->rings_are_scarce =
            !close_idle_ring(recorder, now) || thread_watch_open_ring(watch) == RING_LACKS_MEMORY;
}

static void close_thread(struct recorder *recorder, struct thread_watch *watch, bool has_exited)
{
    map_put(&recorder->thread_by_id, (uint64_t)watch->id, NO_ID);
    watch->process->thread_count--;
    thread_watch_close(watch, has_exited);
}

/* Polls the threads that are due, or all of them, and drops those that have exited. New threads are
 * appended during the loop, so they are examined and get a ring in this same step. */
static void poll_threads(struct recorder *recorder, int64_t now, bool polls_all)
{
    size_t kept = 0;
    size_t rings = 0;
    for (size_t at = 0; at < recorder->threads.count; at++) {
        struct thread_watch *watch = recorder->threads.items[at];
        struct watched_process *process = watch->process;
        enum poll_result result = polls_all || thread_watch_needs_poll(watch, now)
                                      ? thread_watch_poll(watch)
                                      : POLL_UNCHANGED;
        recorder->threads.items[at] = NULL;
        if (result == POLL_HAS_EXITED) {
            close_thread(recorder, watch, true);
            process->has_exited_thread = true;
            continue;
        }
        if (result == POLL_HAS_RUN) {
            update_ring(recorder, watch, now);
            if (watch->status.thread_count != process->thread_count)
                find_threads(recorder, process, true);
            find_children(recorder, watch);
            add_found_children(recorder, true);
        }
        recorder->threads.items[kept++] = watch;
        rings += watch->ring.page != NULL;
    }
    recorder->threads.count = kept;
    recorder->ring_count = rings;
}

static void drop_ended_processes(struct recorder *recorder)
{
    size_t kept = 0;
    array_each (each, &recorder->processes) {
        struct process *process = *each;
        /* A new thread may have replaced one that exited, which leaves the thread count
         * unchanged. */
        if (process->watched.has_exited_thread)
            find_threads(recorder, &process->watched, true);
        process->watched.has_exited_thread = false;
        if (process->watched.thread_count) {
            recorder->processes.items[kept++] = process;
            continue;
        }
        if (process->is_root) {
            usage_read_io(&recorder->sampler.reader, &process->io_file, &process->io);
            recorder->io_of_exited.read += process->io.read;
            recorder->io_of_exited.written += process->io.written;
        }
        map_put(&recorder->process_by_id, (uint64_t)process->watched.code.pid, NO_ID);
        proc_close(&recorder->sampler.reader, &process->io_file);
        array_free(&process->watched.code.mappings);
        free(process);
    }
    recorder->processes.count = kept;
}

/* Sets a total to `value` - `baseline`, unless the total is already larger. */
static void raise_total(struct recorder *recorder, enum log_total total, uint64_t value,
                        uint64_t baseline)
{
    if (value > recorder->sampler.totals[total] + baseline)
        recorder->sampler.totals[total] = value - baseline;
}

static void read_usage(struct recorder *recorder)
{
    struct proc_reader *reader = &recorder->sampler.reader;
    struct io_bytes io = recorder->io_of_exited;
    array_each (each, &recorder->processes) {
        struct process *process = *each;
        usage_read_io(reader, &process->io_file, &process->io);
        io.read += process->io.read;
        io.written += process->io.written;
        raise_total(recorder, TOTAL_PEAK_MEMORY,
                    usage_peak_memory(reader, process->watched.code.pid), 0);
    }
    raise_total(recorder, TOTAL_BYTES_READ, io.read, recorder->io_before_attach.read);
    raise_total(recorder, TOTAL_BYTES_WRITTEN, io.written, recorder->io_before_attach.written);
    raise_total(recorder, TOTAL_THROTTLED_TIME, throttling_read(&recorder->throttling, reader), 0);
}

static void put_totals(struct sampler *sampler, int64_t now)
{
    struct timespec own_cpu_time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own_cpu_time);
    sampler->totals[TOTAL_RECORDER_TIME] =
        (uint64_t)(own_cpu_time.tv_sec * SECOND + own_cpu_time.tv_nsec) / LOG_TIME_UNIT;
    sampler->totals[TOTAL_TIME] = (uint64_t)now / LOG_TIME_UNIT;
    sampler->totals[TOTAL_PERIOD] = (uint64_t)sampler->settings.period;
    wire_buffer content = {0};
    for (unsigned total = TOTAL_TIME; total < LOG_TOTAL_LIMIT; total++)
        wire_put_nonzero(&content, total, sampler->totals[total]);
    log_add_record(sampler->tree.log, LOG_TOTALS, &content);
    array_free(&content);
}

/* Passes what has been recorded to the log's writer. The next flush is due in half a second, or
 * later once the sampling period has grown long. */
static void flush(struct recorder *recorder, int64_t now)
{
    read_usage(recorder);
    array_each (watch, &recorder->threads)
        thread_log_flush(&(*watch)->log);
    put_totals(&recorder->sampler, now);
    log_flush(recorder->sampler.tree.log);
    int64_t pause = 5 * recorder->sampler.settings.period;
    recorder->next_flush = now + (pause > SECOND / 2 ? pause : SECOND / 2);
}

int64_t recorder_step(struct recorder *recorder)
{
    struct ring_settings *settings = &recorder->sampler.settings;
    int64_t now = recorder_elapsed(recorder);
    if (now >= recorder->next_doubling && settings->period <= recorder->max_period / 2) {
        settings->period *= 2;
        recorder->next_doubling += PERIODS_AT_ONE_RATE * settings->period;
    }
    if (recorder->rings_are_scarce && settings->bytes > ring_smallest_size())
        settings->bytes /= 2;
    recorder->rings_are_scarce = false;
    poll_threads(recorder, now, false);
    drop_ended_processes(recorder);
    if (now >= recorder->next_flush)
        flush(recorder, now);
    if (!recorder->threads.count)
        return 0;
    /* A random interval keeps the recorder from falling in step with a loop in the program. */
    return settings->period / 2 +
           (int64_t)((double)settings->period * rand_r(&recorder->seed) / RAND_MAX) + 1;
}

void recorder_write_now(struct recorder *recorder)
{
    log_await(recorder->sampler.tree.log);
    flush(recorder, recorder_elapsed(recorder));
    log_await(recorder->sampler.tree.log);
}

int64_t recorder_elapsed(const struct recorder *recorder)
{
    return sampler_now(&recorder->sampler);
}

static uint64_t microseconds(struct timeval time)
{
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

static int end_log(struct recorder *recorder, bool is_unfinished, const struct rusage *usage)
{
    struct sampler *sampler = &recorder->sampler;
    int64_t now = recorder_elapsed(recorder);
    poll_threads(recorder, now, true);
    drop_ended_processes(recorder);
    read_usage(recorder);
    array_each (watch, &recorder->threads)
        close_thread(recorder, *watch, false);
    recorder->threads.count = 0;
    drop_ended_processes(recorder);
    sampler->totals[TOTAL_UNFINISHED] = is_unfinished;
    if (usage) {
        raise_total(recorder, TOTAL_PEAK_MEMORY, (uint64_t)usage->ru_maxrss * 1024, 0);
        sampler->totals[TOTAL_CPU_TIME] =
            microseconds(usage->ru_utime) + microseconds(usage->ru_stime);
    }
    put_totals(sampler, now);
    return log_writer_close(sampler->tree.log);
}

int recorder_close(struct recorder *recorder, bool is_unfinished, const struct rusage *usage)
{
    struct sampler *sampler = &recorder->sampler;
    int write_error = sampler->tree.log ? end_log(recorder, is_unfinished, usage) : 0;
    ring_close(&recorder->probe_ring);
    call_tree_free(&sampler->tree);
    array_free(&sampler->walk.sites);
    array_free(&sampler->reader.text);
    array_free(&sampler->copy);
    array_free(&recorder->processes);
    array_free(&recorder->threads);
    array_free(&recorder->found_children);
    array_free(&recorder->listed_threads);
    map_free(&recorder->process_by_id);
    map_free(&recorder->thread_by_id);
    throttling_close(&recorder->throttling);
    free(recorder);
    return write_error;
}
