/* Divides one thread's life into running, system time, waiting for a core, and sleep.
 *
 * The kernel counts the first three exactly, and sleep is what remains. Samples tell where the
 * thread ran. Where it sleeps is seen by looking at it about once in each period. What has been
 * counted but not yet placed stays pending, so the spans lag the clock by a period or two. */
#pragma once

#include "record/call_tree.h"
#include "record/launcher.h"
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
    uint32_t thread_count;
    uint64_t totals[LOG_TOTAL_LIMIT];
};

int64_t sampler_now(const struct sampler *sampler);

struct watched_process {
    struct process_code code;
    struct placement placement;
    uint64_t image;
    uint32_t root; /* the node of its command */
    uint32_t thread_count;
    bool has_lost_thread;
};

struct thread_watch {
    struct sampler *sampler;
    struct watched_process *process;
    pid_t id;
    struct thread_log log;
    struct proc_file schedstat, stat, syscall, io, children;
    struct task_status status;
    uint32_t identity_hash;

    struct ring ring;
    int64_t placed_count; /* the part of the ring's count that is in spans */
    bool is_refused;      /* it cannot have a ring */

    uint64_t run, wait, slices; /* schedstat, as it was last read */
    int64_t pending_wait, unsampled;
    uint64_t faults, io_bytes, io_calls; /* when system time was last explained */

    int64_t looked_at, next_look;
    bool is_asleep;
    int64_t asleep_since; /* the look that found it so */
    uint32_t node;        /* of the last stack that was seen */
};

/* A thread that is not new counts from now on, and a new one from its start. NULL if it is gone. */
struct thread_watch *thread_watch_open(struct sampler *sampler, struct watched_process *process,
                                       pid_t id, bool is_new);
void thread_watch_close(struct thread_watch *watch, bool has_exited);

enum look { LOOK_UNCHANGED, LOOK_HAS_RUN, LOOK_HAS_EXITED };

/* Whether it is time for a look. Long sleepers are looked at less often. */
bool thread_watch_is_due(const struct thread_watch *watch, int64_t now);
enum look thread_watch_look(struct thread_watch *watch);

/* Both come right after a look, or while the thread sleeps. */
enum ring_outcome thread_watch_open_ring(struct thread_watch *watch);
void thread_watch_close_ring(struct thread_watch *watch);
