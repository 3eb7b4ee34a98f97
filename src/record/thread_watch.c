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

static int64_t min_int64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t max_int64(int64_t a, int64_t b)
{
    return a > b ? a : b;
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

/* Reads the process's command, mappings and rank when it is first seen, and again after an exec. */
static void check_for_exec(struct thread_watch *watch)
{
    struct watched_process *process = watch->process;
    struct sampler *sampler = watch->sampler;
    if (process->root &&
        (!watch->status.image_hash || watch->status.image_hash == process->image_hash))
        return;
    process->image_hash = watch->status.image_hash;
    process->root = call_tree_named_child(&sampler->tree, 0, watch->status.command);
    watch->node = process->root;
    call_tree_read_mappings(&sampler->tree, &process->code);
    const char *environment =
        proc_read_once(&sampler->reader, process->code.pid, watch->id, "environ");
    if (environment && *environment)
        process->placement = launcher_placement(
            (struct bytes){(const unsigned char *)environment, sampler->reader.text.count});
}

static void log_identity_if_changed(struct thread_watch *watch)
{
    enum { MAX_CPUS = 8192 };
    cpu_set_t cpus[MAX_CPUS / CPU_SETSIZE];
    if (sched_getaffinity(watch->id, sizeof cpus, cpus) != 0)
        memset(cpus, 0, sizeof cpus);
    const struct watched_process *process = watch->process;
    uint32_t hash = hash_bytes(cpus, sizeof cpus) ^
                    hash_bytes(watch->status.command, strlen(watch->status.command)) ^
                    hash_bytes(&process->image_hash, sizeof process->image_hash);
    if (hash == watch->identity_hash && hash)
        return;
    const char *list =
        proc_value(proc_read_once(&watch->sampler->reader, process->code.pid, watch->id, "status"),
                   "Cpus_allowed_list:");
    if (!list && watch->identity_hash) /* the thread has gone, so its last record stays */
        return;
    watch->identity_hash = hash;
    char *affinity = list ? format_text("%.*s", (int)strcspn(list, "\n"), list) : NULL;
    thread_log_identify(&watch->log, &(struct thread_identity){process->code.pid, watch->id,
                                                               watch->status.command, affinity,
                                                               process->placement});
    free(affinity);
}

/* Attributes system time to I/O or to page faults, whichever is estimated to have cost more since
 * the last call. If neither explains a tenth of `length`, it stays plain system time. The costs per
 * fault, call and byte are those of a fast machine. */
static enum log_state explain_system_time(struct thread_watch *watch, int64_t length)
{
    enum { FAULT_NS = 700, CALL_NS = 300, BYTES_PER_NANOSECOND = 4 };
    const char *io = read_file(watch, &watch->io);
    uint64_t bytes = io ? proc_number(io, "rchar:") + proc_number(io, "wchar:") : watch->io_bytes;
    uint64_t calls = io ? proc_number(io, "syscr:") + proc_number(io, "syscw:") : watch->io_calls;
    uint64_t io_cost =
        (bytes - watch->io_bytes) / BYTES_PER_NANOSECOND + (calls - watch->io_calls) * CALL_NS;
    uint64_t fault_cost = (watch->status.faults - watch->faults) * FAULT_NS;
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
    pid_t owner = process->code.pid;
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
        start = max_int64(start - (int64_t)(counts.run + counts.wait), 0);
    } else {
        watch->run = counts.run;
        watch->wait = counts.wait;
        watch->slices = counts.slices;
        explain_system_time(watch, 0); /* only to take the first counts of I/O and faults */
    }
    watch->log = (struct thread_log){&sampler->tree, sampler->thread_count++, start, .end = start};
    watch->last_poll = watch->bursts.window_start = start;
    check_for_exec(watch);
    watch->node = process->root;
    log_identity_if_changed(watch);
    return watch;
}

static uint32_t add_walked_stack(struct thread_watch *watch)
{
    struct sampler *sampler = watch->sampler;
    sampler->totals[TOTAL_STACKS]++;
    sampler->totals[TOTAL_TRUNCATED_STACKS] += !sampler->walk.is_complete;
    sampler->totals[TOTAL_GUESSED_STACKS] += sampler->walk.is_guessed;
    return stack_walk_node(&sampler->walk, watch->process->root);
}

/* The state of one pass over a ring's records. */
struct drain {
    bool has_lost_samples; /* samples were lost since the previous one */
    bool has_system_state; /* the state is estimated only once in each pass */
    enum log_state system_state;
};

static void log_cpu_time(struct thread_watch *watch, uint32_t node, enum log_state state,
                         int64_t length)
{
    thread_log_add(&watch->log, node, state, length);
    watch->logged_cpu_time += length;
    if (!watch->bursts.node) {
        watch->bursts.node = node;
        watch->bursts.state = state;
    }
}

/* Starts sampling page faults, which needs no permission to sample the kernel. Returns the node for
 * their system time: that of the last sampled fault, or the root if there is no recent one. A
 * sample is stale if many faults have happened since, as when they occur inside system calls. */
static uint32_t page_fault_node(struct thread_watch *watch)
{
    watch->has_many_faults = true;
    ring_sample_faults(&watch->ring, watch->id);
    bool is_recent = watch->bursts.pause || watch->status.faults - watch->faults_at_sample <=
                                                2 * ring_fault_period(&watch->ring);
    return watch->fault_node && is_recent ? watch->fault_node : watch->process->root;
}

static void log_system_time(struct thread_watch *watch, struct drain *drain, uint32_t node,
                            int64_t length)
{
    if (length <= 0)
        return;
    if (!drain->has_system_state)
        drain->system_state = explain_system_time(watch, length);
    drain->has_system_state = true;
    if (drain->system_state == STATE_SYSTEM_FAULTS && !watch->ring.settings.samples_kernel)
        node = page_fault_node(watch);
    log_cpu_time(watch, node, drain->system_state, length);
}

/* Logs the whole periods up to `cpu_time` that gave no sample. Either their samples were lost, or
 * they ended in kernel mode and the kernel may not be sampled. They do not get the stack of a
 * neighbouring sample, since that would blame the wrong code. */
static void log_missed_periods(struct thread_watch *watch, struct drain *drain, int64_t cpu_time)
{
    int64_t period = watch->ring.settings.period;
    int64_t missed = max_int64(cpu_time - watch->logged_cpu_time, 0) / period;
    if (drain->has_lost_samples) {
        watch->sampler->totals[TOTAL_LOST_SAMPLES] += (uint64_t)missed;
        thread_log_add(&watch->log, watch->process->root, STATE_UNSAMPLED, missed * period);
        watch->logged_cpu_time += missed * period;
    } else if (missed && !watch->ring.settings.samples_kernel) {
        watch->node = watch->process->root;
        log_system_time(watch, drain, watch->node, missed * period);
    }
    drain->has_lost_samples = false;
}

static void log_sample(struct thread_watch *watch, struct drain *drain,
                       const struct ring_record *sample)
{
    struct sampler *sampler = watch->sampler;
    thread_log_set_cpu(&watch->log, sample->cpu);
    /* Going back half a period leaves out this sample's own period, even if the timer jitters. */
    log_missed_periods(watch, drain, sample->cpu_time - watch->ring.settings.period / 2);
    stack_walk_sample(&sampler->walk, &watch->process->code, watch->id, sample);
    watch->node = add_walked_stack(watch);
    sampler->totals[TOTAL_SAMPLES]++;
    int64_t length = sample->cpu_time - watch->logged_cpu_time;
    if (sample->is_in_kernel)
        log_system_time(watch, drain, watch->node, length);
    else
        log_cpu_time(watch, watch->node, STATE_RUNNING, length);
    watch->logged_cpu_time = sample->cpu_time;
}

/* Handles all records in the ring. Returns false if the ring has ended, because the thread has
 * exited or has run a setuid program. */
static bool process_records(struct thread_watch *watch, struct drain *drain)
{
    struct sampler *sampler = watch->sampler;
    struct watched_process *process = watch->process;
    bool is_alive = true;
    for (struct ring_record record; ring_next(&watch->ring, &sampler->copy, &record);) {
        if (record.kind == RECORD_OF_SAMPLE) {
            log_sample(watch, drain, &record);
        } else if (record.kind == RECORD_OF_FAULT) {
            stack_walk_sample(&sampler->walk, &process->code, watch->id, &record);
            watch->fault_node = add_walked_stack(watch);
            watch->faults_at_sample = watch->status.faults;
        } else if (record.kind == RECORD_OF_MAPPING) {
            call_tree_add_mapping(&sampler->tree, &process->code, record.start,
                                  record.start + record.size, record.offset, record.inode,
                                  record.name);
        } else if (record.kind == RECORD_OF_EXEC) {
            process->code.mappings.count = 0;
            watch->node = process->root = call_tree_named_child(&sampler->tree, 0, record.name);
        }
        drain->has_lost_samples |= record.kind == RECORD_OF_LOSS;
        is_alive &= record.kind != RECORD_OF_EXIT;
    }
    return is_alive;
}

/* Turns the ring's samples into spans. `cpu_time` is a ring_cpu_time from before this call, or
 * 0. */
static void drain_ring(struct thread_watch *watch, int64_t cpu_time)
{
    int64_t period = watch->ring.settings.period;
    struct drain drain = {0};
    watch->bursts.node = 0;
    bool was_full = ring_is_full(&watch->ring);
    if (was_full)
        cpu_time = ring_cpu_time(&watch->ring);
    bool is_alive = process_records(watch, &drain);
    /* The kernel reports lost samples only when it writes its next record. */
    drain.has_lost_samples |= was_full;
    log_missed_periods(watch, &drain, cpu_time - period / 4);
    if (!is_alive)
        thread_watch_close_ring(watch);
}

static void log_unsampled(struct thread_watch *watch)
{
    thread_log_add(&watch->log, watch->process->root, STATE_UNSAMPLED, watch->pending_unsampled);
    watch->pending_unsampled = 0;
}

static void log_pending_wait(struct thread_watch *watch)
{
    thread_log_add(&watch->log, watch->node, STATE_READY, watch->pending_wait);
    watch->pending_wait = 0;
}

/* Returns the time up to `now` that is neither in a span nor counted as running or waiting for a
 * core. For a sleeping thread, that is exactly its unrecorded sleep. For a thread that is awake it
 * is an overestimate, since the kernel updates its counters late. */
static int64_t unlogged_sleep(const struct thread_watch *watch, int64_t now, int64_t cpu_time)
{
    return now - watch->log.end - watch->pending_wait - watch->pending_unsampled -
           max_int64(cpu_time - watch->logged_cpu_time, 0);
}

static uint32_t asleep_child(struct thread_watch *watch, uint32_t node)
{
    return call_tree_named_child(&watch->sampler->tree, node, LOG_ASLEEP_FRAME);
}

/* Returns the node for a sleep whose stack the recorder has no permission to read. `wchan` may
 * still name the kernel function in which the thread sleeps. */
static uint32_t wchan_node(struct thread_watch *watch)
{
    struct sampler *sampler = watch->sampler;
    uint32_t node = asleep_child(watch, watch->process->root);
    sampler->totals[TOTAL_STACKS]++;
    sampler->totals[TOTAL_FORBIDDEN_STACKS]++;
    const char *name =
        proc_read_once(&sampler->reader, watch->process->code.pid, watch->id, "wchan");
    return name && *name && *name != '0' ? call_tree_named_child(&sampler->tree, node, name) : node;
}

/* Returns the node of a sleeping thread's stack, or 0 if the thread has woken or gone. The last
 * two words of /proc/PID/syscall are the stack pointer and the program counter. */
static uint32_t read_sleeping_stack(struct thread_watch *watch)
{
    const char *text = read_file(watch, &watch->syscall);
    if (!text)
        return errno == EPERM || errno == EACCES ? wchan_node(watch) : 0;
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
        return wchan_node(watch);
    struct schedstat after;
    if (!read_schedstat(watch, &after) || after.run != watch->run || after.slices != watch->slices)
        return 0;
    return is_in_call ? add_walked_stack(watch) : asleep_child(watch, add_walked_stack(watch));
}

/* Ends a sleep that lasted at least until the previous poll. If that poll was long ago and the
 * thread is asleep again, the two sleeps share the unobserved time equally. Returns the rest of the
 * time since the previous poll. */
static int64_t end_sleep(struct thread_watch *watch, int64_t now, int64_t cpu_time,
                         bool sleeps_again)
{
    int64_t interval = now - watch->last_poll;
    int64_t unseen =
        max_int64(interval - watch->sampler->settings.period, 0) / (sleeps_again ? 2 : 1);
    thread_log_add(&watch->log, watch->node, STATE_ASLEEP,
                   min_int64(watch->last_poll - watch->asleep_since + unseen,
                             unlogged_sleep(watch, now, cpu_time)));
    watch->is_asleep = false;
    return interval - unseen;
}

/* A poll that finds the thread asleep is a sample: it charges the time since the previous poll to
 * this stack, so short sleeps are not underrated. The charge is limited to keep the total within
 * one period of the true sleep. */
static void begin_sleep(struct thread_watch *watch, int64_t now, int64_t cpu_time, int64_t interval)
{
    int64_t period = watch->sampler->settings.period;
    int64_t unlogged = unlogged_sleep(watch, now, cpu_time);
    thread_log_add(&watch->log, watch->node, STATE_ASLEEP,
                   min_int64(max_int64(interval, unlogged - period), unlogged + period));
    watch->is_asleep = true;
    watch->asleep_since = now;
}

/* schedstat counts the time that a context switch takes, but the ring does not. The difference is
 * logged as system time, so that it is not taken for sleep. */
static void log_switch_time(struct thread_watch *watch, int64_t cpu_time)
{
    int64_t switching = max_int64(watch->run_time_with_ring - cpu_time, 0);
    thread_log_add(&watch->log, watch->process->root, STATE_SYSTEM, switching);
    watch->run_time_with_ring -= switching;
}

/* Records sleep that no poll has seen, as when the recorder was suspended along with the job. */
static void log_unseen_sleep(struct thread_watch *watch, int64_t until, int64_t cpu_time)
{
    enum { LAG_PERIODS = 4, MAX_KERNEL_TICK = 10000000 };
    int64_t lag = LAG_PERIODS * max_int64(watch->sampler->settings.period, MAX_KERNEL_TICK);
    if (watch->ring.page && unlogged_sleep(watch, until, cpu_time) > lag) {
        cpu_time = ring_cpu_time(&watch->ring);
        log_switch_time(watch, cpu_time);
    }
    int64_t unlogged = unlogged_sleep(watch, until, cpu_time);
    if (unlogged > lag)
        thread_log_add(&watch->log, asleep_child(watch, watch->process->root), STATE_ASLEEP,
                       unlogged);
}

/* The longer a thread has slept, the less often it is examined. One without a ring is examined more
 * often, because it gets no samples until it is seen to be awake. */
static void plan_next_poll(struct thread_watch *watch, int64_t now)
{
    enum { SLEEP_DIVISOR = 32, PERIODS_WITHOUT_RING = 5 };
    int64_t max_delay =
        watch->ring.page ? SECOND : PERIODS_WITHOUT_RING * watch->sampler->settings.period;
    watch->last_poll = now;
    watch->next_poll = watch->is_asleep
                           ? now + min_int64((now - watch->asleep_since) / SLEEP_DIVISOR, max_delay)
                           : 0;
}

bool thread_watch_needs_poll(const struct thread_watch *watch, int64_t now)
{
    return now >= watch->next_poll || !ring_is_empty(&watch->ring);
}

static int64_t update_counter(uint64_t *counter, uint64_t value)
{
    int64_t increase = max_int64((int64_t)(value - *counter), 0);
    *counter = value;
    return increase;
}

/* Chooses a pause that keeps the ring's cost near 2% of the wall time. A long window makes the
 * bursts independent of the program's short phases, so that no phase is favoured. */
static void plan_bursts(struct thread_watch *watch, int64_t now)
{
    enum {
        WINDOW = SECOND / 4,
        SWITCH_NS = 2000,
        WALL_TIME_PER_COST = 50,
        PERIODS_IN_BURST = 2,
        MAX_PERIODS_IN_PAUSE = 20
    };
    struct bursts *bursts = &watch->bursts;
    if (now - bursts->window_start < WINDOW)
        return;
    int64_t budget_multiple =
        bursts->switches * SWITCH_NS * WALL_TIME_PER_COST / (now - bursts->window_start);
    bursts->pause =
        min_int64(PERIODS_IN_BURST * max_int64(budget_multiple - 1, 0), MAX_PERIODS_IN_PAUSE) *
        watch->sampler->settings.period;
    bursts->pause_left = min_int64(bursts->pause_left, bursts->pause);
    bursts->window_start = now;
    bursts->switches = 0;
}

static void extend_last_burst(struct thread_watch *watch, int64_t run)
{
    thread_log_add(&watch->log, watch->bursts.node, watch->bursts.state, run);
    watch->sampler->totals[TOTAL_TIME_BETWEEN_BURSTS] += (uint64_t)run / LOG_TIME_UNIT;
    watch->bursts.pause_left = max_int64(watch->bursts.pause_left - run, 0);
}

static void end_burst(struct thread_watch *watch)
{
    extend_last_burst(watch, max_int64(watch->run_time_with_ring - watch->logged_cpu_time, 0));
    watch->bursts.pause_left = watch->bursts.pause;
    ring_close(&watch->ring);
    watch->logged_cpu_time = 0;
}

static void apply_schedstat(struct thread_watch *watch, struct schedstat counts)
{
    int64_t run = update_counter(&watch->run, counts.run);
    int64_t slices = update_counter(&watch->slices, counts.slices);
    watch->pending_wait += update_counter(&watch->wait, counts.wait);
    watch->bursts.switches += slices;
    if (watch->ring.page) {
        watch->sampler->totals[TOTAL_SWITCHES] += (uint64_t)slices;
        watch->run_time_with_ring += run;
    } else if (watch->bursts.pause_left) {
        extend_last_burst(watch, run);
    } else {
        watch->pending_unsampled += run;
    }
}

enum poll_result thread_watch_poll(struct thread_watch *watch)
{
    int64_t period = watch->sampler->settings.period;
    int64_t now = sampler_now(watch->sampler);
    struct schedstat counts;
    if (!read_schedstat(watch, &counts))
        return POLL_HAS_EXITED;
    bool has_run = counts.run != watch->run || counts.slices != watch->slices;
    if (watch->is_asleep && !has_run) {
        plan_next_poll(watch, now);
        return POLL_UNCHANGED;
    }
    apply_schedstat(watch, counts);
    struct task_status status;
    if (!proc_parse_status(read_file(watch, &watch->stat), &status))
        return POLL_HAS_EXITED;
    watch->status = status;
    watch->process->code.maps_are_current = false;

    bool sleeps = status.state != 'R';
    /* Reading the CPU time interrupts the thread, so avoid it where possible. Every clock sample
     * contains the CPU time anyway. */
    bool needs_cpu_time =
        sleeps || watch->is_asleep || watch->has_many_faults || ring_is_empty(&watch->ring);
    int64_t cpu_time = watch->ring.page && needs_cpu_time ? ring_cpu_time(&watch->ring) : 0;
    int64_t interval =
        watch->is_asleep ? end_sleep(watch, now, cpu_time, sleeps) : now - watch->last_poll;
    if (watch->ring.page)
        drain_ring(watch, cpu_time);
    plan_bursts(watch, now);
    if (watch->ring.page && watch->bursts.pause && watch->bursts.node)
        end_burst(watch);
    cpu_time = watch->ring.page ? cpu_time : 0;
    if (watch->pending_unsampled >= period)
        log_unsampled(watch);
    if (watch->pending_wait >= period)
        log_pending_wait(watch);
    check_for_exec(watch);
    log_identity_if_changed(watch);

    uint32_t sleep_node = sleeps ? read_sleeping_stack(watch) : 0;
    if (has_run)
        log_unseen_sleep(watch, now - interval, cpu_time);
    if (sleep_node) {
        watch->node = sleep_node;
        begin_sleep(watch, now, cpu_time, interval);
    }
    plan_next_poll(watch, now);
    return POLL_HAS_RUN;
}

enum ring_outcome thread_watch_open_ring(struct thread_watch *watch)
{
    thread_watch_close_ring(watch);
    enum ring_outcome outcome = ring_open(&watch->ring, watch->id, watch->sampler->settings);
    watch->ring_was_refused = outcome == RING_REFUSED;
    watch->run_time_with_ring = 0;
    if (watch->has_many_faults)
        ring_sample_faults(&watch->ring, watch->id);
    if (outcome == RING_OPENED && !watch->is_asleep)
        log_unsampled(watch);
    return outcome;
}

void thread_watch_close_ring(struct thread_watch *watch)
{
    if (watch->ring.page)
        watch->pending_unsampled +=
            max_int64(ring_cpu_time(&watch->ring) - watch->logged_cpu_time, 0);
    ring_close(&watch->ring);
    watch->logged_cpu_time = 0;
    watch->next_poll = 0;
}

void thread_watch_close(struct thread_watch *watch, bool has_exited)
{
    int64_t now = sampler_now(watch->sampler);
    int64_t cpu_time = watch->ring.page ? ring_cpu_time(&watch->ring) : 0;
    if (watch->is_asleep && has_exited)
        end_sleep(watch, now, cpu_time, false);
    if (!watch->is_asleep) {
        if (watch->ring.page)
            drain_ring(watch, cpu_time);
        thread_watch_close_ring(watch);
        log_pending_wait(watch);
        log_unsampled(watch);
    }
    ring_close(&watch->ring);
    thread_log_close(&watch->log, has_exited);
    struct proc_file *files[] = {&watch->schedstat, &watch->stat, &watch->syscall, &watch->io,
                                 &watch->children};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        proc_close(&watch->sampler->reader, files[i]);
    free(watch);
}
