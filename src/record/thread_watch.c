#include "record/thread_watch.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/scan.h"
#include "record/log_format.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECOND = 1000000000 };

static int64_t at_most(int64_t value, int64_t most)
{
    return value < most ? value : most;
}

static int64_t at_least(int64_t value, int64_t least)
{
    return value > least ? value : least;
}

int64_t sampler_now(const struct sampler *sampler)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * SECOND + time.tv_nsec - sampler->origin;
}

static const char *read_file(struct thread_watch *watch, struct proc_file *file)
{
    return proc_read(&watch->sampler->reader, file);
}

struct schedstat {
    uint64_t run, wait, slices;
};

static bool read_schedstat(struct thread_watch *watch, struct schedstat *counts)
{
    const char *at = read_file(watch, &watch->schedstat);
    return at && scan_decimal(&at, &counts->run) && scan_literal(&at, " ") &&
           scan_decimal(&at, &counts->wait) && scan_literal(&at, " ") &&
           scan_decimal(&at, &counts->slices);
}

static void check_for_exec(struct thread_watch *watch)
{
    struct watched_process *process = watch->process;
    struct sampler *sampler = watch->sampler;
    if (process->root && (!watch->status.image || watch->status.image == process->image))
        return;
    process->image = watch->status.image;
    process->root = call_tree_named_child(&sampler->tree, 0, watch->status.command);
    watch->node = process->root;
    call_tree_read_mappings(&sampler->tree, &process->code);
    const char *environment =
        proc_read_once(&sampler->reader, process->code.id, watch->id, "environ");
    if (environment && *environment)
        process->placement = launcher_placement(
            (struct bytes){(const unsigned char *)environment, sampler->reader.text.count});
}

static void log_identity_if_changed(struct thread_watch *watch)
{
    enum { MOST_CPUS = 8192 };
    cpu_set_t cpus[MOST_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(watch->id, sizeof cpus, cpus) != 0)
        memset(cpus, 0, sizeof cpus);
    const struct watched_process *process = watch->process;
    uint32_t hash = hash_bytes(cpus, sizeof cpus) ^
                    hash_bytes(watch->status.command, strlen(watch->status.command)) ^
                    hash_bytes(&process->image, sizeof process->image);
    if (hash == watch->identity_hash && hash)
        return;
    const char *list =
        proc_value(proc_read_once(&watch->sampler->reader, process->code.id, watch->id, "status"),
                   "Cpus_allowed_list:");
    if (!list && watch->identity_hash)
        return;
    watch->identity_hash = hash;
    char *affinity = list ? format_text("%.*s", (int)strcspn(list, "\n"), list) : NULL;
    thread_log_identify(&watch->log, &(struct thread_identity){process->code.id, watch->id,
                                                               watch->status.command, affinity,
                                                               process->placement});
    free(affinity);
}

/* Attributes system time to I/O or to page faults, whichever is estimated to have cost more since
 * the last call. If neither explains a tenth of `length`, it stays plain system time. The costs per
 * fault, call and byte are those of a fast machine. */
static enum log_state explain_system_time(struct thread_watch *watch, int64_t length)
{
    enum { FAULT_COST = 700, CALL_COST = 300, BYTES_IN_NANOSECOND = 4 };
    const char *io = read_file(watch, &watch->io);
    uint64_t bytes = io ? proc_number(io, "rchar:") + proc_number(io, "wchar:") : watch->io_bytes;
    uint64_t calls = io ? proc_number(io, "syscr:") + proc_number(io, "syscw:") : watch->io_calls;
    uint64_t io_cost =
        (bytes - watch->io_bytes) / BYTES_IN_NANOSECOND + (calls - watch->io_calls) * CALL_COST;
    uint64_t fault_cost = (watch->status.faults - watch->faults) * FAULT_COST;
    watch->io_bytes = bytes;
    watch->io_calls = calls;
    watch->faults = watch->status.faults;
    if (io_cost < (uint64_t)length / 10 && fault_cost < (uint64_t)length / 10)
        return STATE_SYSTEM;
    return io_cost > fault_cost ? STATE_SYSTEM_IO : STATE_SYSTEM_FAULTS;
}

struct thread_watch *thread_watch_open(struct sampler *sampler, struct watched_process *process,
                                       pid_t id, bool is_new)
{
    struct thread_watch *watch = allocate(1, sizeof *watch);
    pid_t owner = process->code.id;
    *watch = (struct thread_watch){sampler,
                                   process,
                                   id,
                                   .schedstat = {owner, id, "schedstat", 0},
                                   .stat = {owner, id, "stat", 0},
                                   .syscall = {owner, id, "syscall", 0},
                                   .io = {owner, id, "io", 0},
                                   .children = {owner, id, "children", 0}};
    struct schedstat counts;
    if (!proc_parse_status(proc_read_once(&sampler->reader, owner, id, "stat"), &watch->status) ||
        !read_schedstat(watch, &counts)) {
        proc_close(&sampler->reader, &watch->schedstat);
        free(watch);
        return NULL;
    }
    int64_t start = sampler_now(sampler);
    if (is_new) {
        start = at_least(start - (int64_t)(counts.run + counts.wait), 0);
    } else {
        watch->run = counts.run;
        watch->wait = counts.wait;
        watch->slices = counts.slices;
        explain_system_time(watch, 0);
    }
    watch->log = (struct thread_log){&sampler->tree, sampler->thread_count++, start, .end = start};
    watch->looked_at = watch->bursts.window_start = start;
    check_for_exec(watch);
    watch->node = process->root;
    log_identity_if_changed(watch);
    return watch;
}

static uint32_t node_of_walk(struct thread_watch *watch)
{
    struct sampler *sampler = watch->sampler;
    sampler->totals[TOTAL_STACKS]++;
    sampler->totals[TOTAL_CUT_STACKS] += !sampler->walk.is_whole;
    sampler->totals[TOTAL_GUESSED_STACKS] += sampler->walk.is_guessed;
    return stack_walk_node(&sampler->walk, watch->process->root);
}

/* The state of one pass over a ring's records. */
struct drain {
    bool has_lost;     /* samples were lost since the previous one */
    bool is_explained; /* `system_state` is known; it is estimated once for each pass */
    enum log_state system_state;
};

static void place_periods(struct thread_watch *watch, uint32_t node, enum log_state state,
                          int64_t length)
{
    thread_log_add(&watch->log, node, state, length);
    watch->placed_count += length;
    if (!watch->bursts.node) {
        watch->bursts.node = node;
        watch->bursts.state = state;
    }
}

/* Page faults can be sampled even without permission to sample the kernel, so their system time
 * gets the stack of the last sampled fault. That stack is stale if many faults have happened since,
 * as when they occur inside system calls. */
static uint32_t node_of_faults(struct thread_watch *watch)
{
    watch->has_many_faults = true;
    ring_sample_faults(&watch->ring, watch->id);
    bool is_recent = watch->bursts.pause || watch->status.faults - watch->faults_at_sample <=
                                                2 * ring_fault_period(&watch->ring);
    return watch->fault_node && is_recent ? watch->fault_node : watch->process->root;
}

static void place_system_time(struct thread_watch *watch, struct drain *drain, uint32_t node,
                              int64_t length)
{
    if (length <= 0)
        return;
    if (!drain->is_explained)
        drain->system_state = explain_system_time(watch, length);
    drain->is_explained = true;
    if (drain->system_state == STATE_SYSTEM_FAULTS && !watch->ring.settings.samples_kernel)
        node = node_of_faults(watch);
    place_periods(watch, node, drain->system_state, length);
}

/* Without permission to sample the kernel, a period that ends in kernel mode gives no sample. That
 * time is recorded without a stack, since the stack of a neighbouring sample would blame the wrong
 * code. */
static void place_missed_periods(struct thread_watch *watch, struct drain *drain, int64_t count)
{
    int64_t period = watch->ring.settings.period;
    int64_t missed = at_least(count - watch->placed_count, 0) / period;
    if (drain->has_lost) {
        watch->sampler->totals[TOTAL_LOST_SAMPLES] += (uint64_t)missed;
        thread_log_add(&watch->log, watch->process->root, STATE_UNSAMPLED, missed * period);
        watch->placed_count += missed * period;
    } else if (missed && !watch->ring.settings.samples_kernel) {
        watch->node = watch->process->root;
        place_system_time(watch, drain, watch->node, missed * period);
    }
    drain->has_lost = false;
}

static void place_sample(struct thread_watch *watch, struct drain *drain,
                         const struct ring_record *sample)
{
    struct sampler *sampler = watch->sampler;
    thread_log_set_cpu(&watch->log, sample->cpu);
    place_missed_periods(watch, drain, sample->count - watch->ring.settings.period / 2);
    stack_walk_sample(&sampler->walk, &watch->process->code, watch->id, sample);
    watch->node = node_of_walk(watch);
    sampler->totals[TOTAL_SAMPLES]++;
    int64_t length = sample->count - watch->placed_count;
    if (sample->is_in_kernel)
        place_system_time(watch, drain, watch->node, length);
    else
        place_periods(watch, watch->node, STATE_RUNNING, length);
    watch->placed_count = sample->count;
}

/* Returns false if the ring has ended, because the thread has exited or has run a setuid
 * program. */
static bool take_records(struct thread_watch *watch, struct drain *drain)
{
    struct sampler *sampler = watch->sampler;
    struct watched_process *process = watch->process;
    bool goes_on = true;
    for (struct ring_record record; ring_next(&watch->ring, &sampler->copy, &record);) {
        if (record.kind == RECORD_OF_SAMPLE) {
            place_sample(watch, drain, &record);
        } else if (record.kind == RECORD_OF_FAULT) {
            stack_walk_sample(&sampler->walk, &process->code, watch->id, &record);
            watch->fault_node = node_of_walk(watch);
            watch->faults_at_sample = watch->status.faults;
        } else if (record.kind == RECORD_OF_MAPPING) {
            call_tree_map(&sampler->tree, &process->code, record.start, record.start + record.size,
                          record.offset, record.inode, record.name);
        } else if (record.kind == RECORD_OF_EXEC) {
            process->code.space.count = 0;
            watch->node = process->root = call_tree_named_child(&sampler->tree, 0, record.name);
        }
        drain->has_lost |= record.kind == RECORD_OF_LOSS;
        goes_on &= record.kind != RECORD_OF_EXIT;
    }
    return goes_on;
}

/* Turns the ring's samples into spans. `count` is a ring_cpu_time from before this call, or 0. */
static void drain_ring(struct thread_watch *watch, int64_t count)
{
    int64_t period = watch->ring.settings.period;
    struct drain drain = {0};
    watch->bursts.node = 0;
    bool was_full = ring_is_full(&watch->ring);
    if (was_full)
        count = ring_cpu_time(&watch->ring);
    bool goes_on = take_records(watch, &drain);
    /* The kernel reports lost samples only when it writes its next record. */
    drain.has_lost |= was_full;
    place_missed_periods(watch, &drain, count - period / 4);
    if (!goes_on)
        thread_watch_close_ring(watch);
}

static void place_unsampled(struct thread_watch *watch)
{
    thread_log_add(&watch->log, watch->process->root, STATE_UNSAMPLED, watch->unsampled);
    watch->unsampled = 0;
}

static void place_wait(struct thread_watch *watch)
{
    thread_log_add(&watch->log, watch->node, STATE_READY, watch->pending_wait);
    watch->pending_wait = 0;
}

/* Returns the time up to `now` that is neither in a span nor counted as running or waiting for a
 * core. For a sleeping thread, that is exactly its unrecorded sleep. For a thread that is awake it
 * is an overestimate, since the kernel updates its counters late. */
static int64_t unplaced_sleep(const struct thread_watch *watch, int64_t now, int64_t count)
{
    return now - watch->log.end - watch->pending_wait - watch->unsampled -
           at_least(count - watch->placed_count, 0);
}

static uint32_t asleep_below(struct thread_watch *watch, uint32_t node)
{
    return call_tree_named_child(&watch->sampler->tree, node, LOG_ASLEEP_FRAME);
}

/* If the stack may not be read, `wchan` may still name the kernel function in which the thread
 * sleeps. */
static uint32_t node_of_wchan(struct thread_watch *watch)
{
    struct sampler *sampler = watch->sampler;
    uint32_t node = asleep_below(watch, watch->process->root);
    sampler->totals[TOTAL_STACKS]++;
    sampler->totals[TOTAL_FORBIDDEN_STACKS]++;
    const char *name =
        proc_read_once(&sampler->reader, watch->process->code.id, watch->id, "wchan");
    return name && *name && *name != '0' ? call_tree_named_child(&sampler->tree, node, name) : node;
}

/* Returns the node of a sleeping thread's stack, or 0 if the thread has woken meanwhile. The last
 * two words of /proc/PID/syscall are the stack pointer and the program counter. */
static uint32_t node_of_sleeper(struct thread_watch *watch)
{
    const char *text = read_file(watch, &watch->syscall);
    if (!text)
        return errno == EPERM || errno == EACCES ? node_of_wchan(watch) : 0;
    /* A thread that is stopped by a signal, or waits for a page from disk, is in no system call. An
     * <asleep> frame keeps that time from looking like the work of its innermost function. */
    bool is_in_call = is_digit(*text) && watch->status.state != 'T';
    const char *last = strrchr(text, ' ');
    const char *at = last ? memrchr(text, ' ', (size_t)(last - text)) : NULL;
    uint64_t stack_pointer, address;
    if (!at || !scan_literal(&at, " 0x") || !scan_hex(&at, &stack_pointer) ||
        !scan_literal(&at, " 0x") || !scan_hex(&at, &address) || !address)
        return 0;
    if (!stack_walk_sleeper(&watch->sampler->walk, &watch->process->code, watch->id, stack_pointer,
                            address))
        return node_of_wchan(watch);
    struct schedstat after;
    if (!read_schedstat(watch, &after) || after.run != watch->run || after.slices != watch->slices)
        return 0;
    return is_in_call ? node_of_walk(watch) : asleep_below(watch, node_of_walk(watch));
}

/* Ends a sleep that lasted at least until the previous look. If that look was long ago and the
 * thread is asleep again, the two sleeps share the unobserved time equally. Returns the rest of the
 * time since the previous look. */
static int64_t end_sleep(struct thread_watch *watch, int64_t now, int64_t count, bool sleeps_again)
{
    int64_t interval = now - watch->looked_at;
    int64_t unseen =
        at_least(interval - watch->sampler->settings.period, 0) / (sleeps_again ? 2 : 1);
    thread_log_add(&watch->log, watch->node, STATE_ASLEEP,
                   at_most(watch->looked_at - watch->asleep_since + unseen,
                           unplaced_sleep(watch, now, count)));
    watch->is_asleep = false;
    return interval - unseen;
}

/* A look that finds the thread asleep is a sample: it charges the time since the previous look to
 * this stack, so short sleeps are not underrated. The charge is limited to keep the total within
 * one period of the true sleep. */
static void begin_sleep(struct thread_watch *watch, int64_t now, int64_t count, int64_t interval)
{
    int64_t period = watch->sampler->settings.period;
    int64_t unplaced = unplaced_sleep(watch, now, count);
    thread_log_add(&watch->log, watch->node, STATE_ASLEEP,
                   at_most(at_least(interval, unplaced - period), unplaced + period));
    watch->is_asleep = true;
    watch->asleep_since = now;
}

/* schedstat counts the time that a context switch takes, but the ring does not. */
static void place_switching(struct thread_watch *watch, int64_t count)
{
    int64_t switching = at_least(watch->ring_run - count, 0);
    thread_log_add(&watch->log, watch->process->root, STATE_SYSTEM, switching);
    watch->ring_run -= switching;
}

/* Records sleep that no look has seen, as when the recorder was suspended along with the job. */
static void place_unseen_sleep(struct thread_watch *watch, int64_t until, int64_t count)
{
    enum { USUAL_LAG = 4, LONGEST_TICK = 10000000 };
    int64_t lag = USUAL_LAG * at_least(watch->sampler->settings.period, LONGEST_TICK);
    if (watch->ring.page && unplaced_sleep(watch, until, count) > lag) {
        count = ring_cpu_time(&watch->ring);
        place_switching(watch, count);
    }
    int64_t unplaced = unplaced_sleep(watch, until, count);
    if (unplaced > lag)
        thread_log_add(&watch->log, asleep_below(watch, watch->process->root), STATE_ASLEEP,
                       unplaced);
}

/* The longer a thread has slept, the less often it is examined. One without a ring is examined more
 * often, because it gets no samples until it is seen to be awake. */
static void plan_next_look(struct thread_watch *watch, int64_t now)
{
    enum { SHARE_OF_SLEEP = 32, PERIODS_WITHOUT_RING = 5 };
    int64_t longest =
        watch->ring.page ? SECOND : PERIODS_WITHOUT_RING * watch->sampler->settings.period;
    watch->looked_at = now;
    watch->next_look =
        watch->is_asleep ? now + at_most((now - watch->asleep_since) / SHARE_OF_SLEEP, longest) : 0;
}

bool thread_watch_is_due(const struct thread_watch *watch, int64_t now)
{
    return now >= watch->next_look || !ring_is_empty(&watch->ring);
}

static int64_t update_counter(uint64_t *known, uint64_t value)
{
    int64_t more = at_least((int64_t)(value - *known), 0);
    *known = value;
    return more;
}

/* Chooses a pause that keeps the ring's cost near 2% of the wall time. A long window makes the
 * bursts independent of the program's short phases, so that no phase is favoured. */
static void plan_bursts(struct thread_watch *watch, int64_t now)
{
    enum {
        WINDOW = SECOND / 4,
        SWITCH_COST = 2000,
        ALLOWED_SHARE = 50,
        PERIODS_IN_BURST = 2,
        MOST_PERIODS_IN_PAUSE = 20
    };
    struct bursts *bursts = &watch->bursts;
    if (now - bursts->window_start < WINDOW)
        return;
    int64_t excess = bursts->switches * SWITCH_COST * ALLOWED_SHARE / (now - bursts->window_start);
    bursts->pause = at_most(PERIODS_IN_BURST * at_least(excess - 1, 0), MOST_PERIODS_IN_PAUSE) *
                    watch->sampler->settings.period;
    bursts->pause_left = at_most(bursts->pause_left, bursts->pause);
    bursts->window_start = now;
    bursts->switches = 0;
}

static void extend_last_burst(struct thread_watch *watch, int64_t run)
{
    thread_log_add(&watch->log, watch->bursts.node, watch->bursts.state, run);
    watch->sampler->totals[TOTAL_TIME_BETWEEN_BURSTS] += (uint64_t)run / LOG_TIME_UNIT;
    watch->bursts.pause_left = at_least(watch->bursts.pause_left - run, 0);
}

static void end_burst(struct thread_watch *watch)
{
    extend_last_burst(watch, at_least(watch->ring_run - watch->placed_count, 0));
    watch->bursts.pause_left = watch->bursts.pause;
    ring_close(&watch->ring);
    watch->placed_count = 0;
}

static void take_counts(struct thread_watch *watch, struct schedstat counts)
{
    int64_t run = update_counter(&watch->run, counts.run);
    int64_t slices = update_counter(&watch->slices, counts.slices);
    watch->pending_wait += update_counter(&watch->wait, counts.wait);
    watch->bursts.switches += slices;
    if (watch->ring.page) {
        watch->sampler->totals[TOTAL_SWITCHES] += (uint64_t)slices;
        watch->ring_run += run;
    } else if (watch->bursts.pause_left) {
        extend_last_burst(watch, run);
    } else {
        watch->unsampled += run;
    }
}

enum look thread_watch_look(struct thread_watch *watch)
{
    int64_t period = watch->sampler->settings.period;
    int64_t now = sampler_now(watch->sampler);
    struct schedstat counts;
    if (!read_schedstat(watch, &counts))
        return LOOK_HAS_EXITED;
    bool has_run = counts.run != watch->run || counts.slices != watch->slices;
    if (watch->is_asleep && !has_run) {
        plan_next_look(watch, now);
        return LOOK_UNCHANGED;
    }
    take_counts(watch, counts);
    struct task_status status;
    if (!proc_parse_status(read_file(watch, &watch->stat), &status))
        return LOOK_HAS_EXITED;
    watch->status = status;
    watch->process->code.is_fresh = false;

    bool sleeps = status.state != 'R';
    /* Reading the count interrupts the thread, so avoid it where possible. Every clock sample
     * contains the count anyway. */
    bool needs_count =
        sleeps || watch->is_asleep || watch->has_many_faults || ring_is_empty(&watch->ring);
    int64_t count = watch->ring.page && needs_count ? ring_cpu_time(&watch->ring) : 0;
    int64_t interval =
        watch->is_asleep ? end_sleep(watch, now, count, sleeps) : now - watch->looked_at;
    if (watch->ring.page)
        drain_ring(watch, count);
    plan_bursts(watch, now);
    if (watch->ring.page && watch->bursts.pause && watch->bursts.node)
        end_burst(watch);
    count = watch->ring.page ? count : 0;
    if (watch->unsampled >= period)
        place_unsampled(watch);
    if (watch->pending_wait >= period)
        place_wait(watch);
    check_for_exec(watch);
    log_identity_if_changed(watch);

    uint32_t sleep_node = sleeps ? node_of_sleeper(watch) : 0;
    if (has_run)
        place_unseen_sleep(watch, now - interval, count);
    if (sleep_node) {
        watch->node = sleep_node;
        begin_sleep(watch, now, count, interval);
    }
    plan_next_look(watch, now);
    return LOOK_HAS_RUN;
}

enum ring_outcome thread_watch_open_ring(struct thread_watch *watch)
{
    thread_watch_close_ring(watch);
    enum ring_outcome outcome = ring_open(&watch->ring, watch->id, watch->sampler->settings);
    watch->is_refused = outcome == RING_REFUSED;
    watch->ring_run = 0;
    if (watch->has_many_faults)
        ring_sample_faults(&watch->ring, watch->id);
    if (outcome == RING_OPENED && !watch->is_asleep)
        place_unsampled(watch);
    return outcome;
}

void thread_watch_close_ring(struct thread_watch *watch)
{
    if (watch->ring.page)
        watch->unsampled += at_least(ring_cpu_time(&watch->ring) - watch->placed_count, 0);
    ring_close(&watch->ring);
    watch->placed_count = 0;
    watch->next_look = 0;
}

void thread_watch_close(struct thread_watch *watch, bool has_exited)
{
    int64_t now = sampler_now(watch->sampler);
    int64_t count = watch->ring.page ? ring_cpu_time(&watch->ring) : 0;
    if (watch->is_asleep && has_exited)
        end_sleep(watch, now, count, false);
    if (!watch->is_asleep) {
        if (watch->ring.page)
            drain_ring(watch, count);
        thread_watch_close_ring(watch);
        place_wait(watch);
        place_unsampled(watch);
    }
    ring_close(&watch->ring);
    thread_log_close(&watch->log, has_exited);
    struct proc_file *files[] = {&watch->schedstat, &watch->stat, &watch->syscall, &watch->io,
                                 &watch->children};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        proc_close(&watch->sampler->reader, files[i]);
    free(watch);
}
