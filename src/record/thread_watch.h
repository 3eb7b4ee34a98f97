/* Divides one thread's life into running, system time, waiting for a core, and sleep.
 *
 * The kernel counts CPU time and the waiting for a core exactly, and sleep is what remains. Samples
 * split the CPU time into running and system time, and give its stacks. The stack of a sleep comes
 * from polling: about once in each sampling period, the recorder reads the thread's files in /proc.
 * Time is logged as a span with a stack a period or two after the kernel has counted it. */
#pragma once

#include "record/call_tree.h"
#include "record/launcher.h"
#include "record/log_format.h"
#include "record/proc.h"
#include "record/ring.h"
#include "record/stack_walk.h"
#include "record/thread_log.h"

/* What the watches of all threads share. Times are nanoseconds since the log's start. */
struct sampler {
    int64_t origin; /* the log's start on the monotonic clock */
    struct ring_settings settings;
    struct call_tree tree;
    struct stack_walk walk;
    struct proc_reader reader;
    ring_copy copy;
    uint32_t thread_count; /* how many were ever watched, and so the next THREAD_NUMBER */
    uint64_t totals[LOG_TOTAL_LIMIT];
};

int64_t sampler_now(const struct sampler *sampler);

struct watched_process {
    struct process_code code;
    struct placement placement;
    uint64_t image_hash;    /* from `struct task_status`; a change reveals an exec */
    uint32_t root;          /* the call tree's node for the process's command */
    uint32_t thread_count;  /* how many of its threads are being watched */
    bool has_exited_thread; /* one exited in this step, so its threads must be listed again */
};

/* An open ring adds about 2 microseconds to each context switch, which can double the time of a
 * thread that does little else. Such a thread is sampled in bursts: after a sample its ring is
 * closed for a while, and that sample stands for the CPU time in between. */
struct bursts {
    int64_t window_start; /* when the count of `switches` was last reset */
    int64_t switches;
    int64_t pause;      /* the CPU time between bursts, or 0 if there is no need for any */
    int64_t pause_left; /* the CPU time until the next burst */
    uint32_t node; /* the stack of this poll's first sample, or of the sample before the pause */
    enum log_state state; /* of that same sample */
};

struct thread_watch {
    struct sampler *sampler;
    struct watched_process *process;
    pid_t id;
    struct thread_log log;
    struct proc_file schedstat, stat, syscall, io, children;
    struct task_status status;
    uint32_t identity_hash; /* of the identity that was last logged, or 0 before the first */

    struct ring ring;
    int64_t logged_cpu_time;    /* how much of ring_cpu_time has been logged */
    int64_t run_time_with_ring; /* schedstat's running time since the ring was opened */
    struct bursts bursts;
    bool ring_was_refused; /* the kernel refused to open a ring for this thread */

    uint64_t run, wait, slices; /* schedstat at the last read: ns running, ns waiting, timeslices */
    int64_t pending_wait;       /* time waiting for a core that is not yet logged */
    int64_t pending_unsampled;  /* running time that no sample covers, and that is not yet logged */
    uint64_t faults, io_bytes, io_calls; /* as they were at the last explain_system_time */

    bool has_many_faults;      /* page faults cause system time, so they are sampled too */
    uint32_t fault_node;       /* of the last page fault that was sampled */
    uint64_t faults_at_sample; /* `status.faults` when that sample was read */

    int64_t last_poll, next_poll;
    bool is_asleep;
    int64_t asleep_since; /* the time of the poll that found it asleep */
    uint32_t node;        /* of the last stack that was seen */
};

/* With `is_new`, the time that the thread has already spent running or waiting for a core counts
 * too. Otherwise its time counts from now. Returns NULL if the thread has gone. */
struct thread_watch *thread_watch_open(struct sampler *sampler, struct watched_process *process,
                                       pid_t id, bool is_new);
void thread_watch_close(struct thread_watch *watch, bool has_exited);

enum poll_result {
    POLL_UNCHANGED, /* the thread is still in the same sleep */
    POLL_HAS_RUN,   /* it has run since the last poll, or was not asleep then */
    POLL_HAS_EXITED,
};

/* Whether it is time to poll the thread. Long sleepers are polled less often. */
bool thread_watch_needs_poll(const struct thread_watch *watch, int64_t now);
enum poll_result thread_watch_poll(struct thread_watch *watch);

/* Call these only right after a poll, or while the thread sleeps. Opening replaces an open ring. */
enum ring_outcome thread_watch_open_ring(struct thread_watch *watch);
void thread_watch_close_ring(struct thread_watch *watch);
