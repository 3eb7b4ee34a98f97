/* Writes one thread's records to the log: its identity, and the spans of time that make up its
 * life. */
#pragma once

#include "record/call_tree.h"
#include "record/launcher.h"
#include "record/log_format.h"
#include "record/proc.h"

/* Set the first three fields, and set `end` to `start`. Times are nanoseconds since the start of
 * the log. */
struct thread_log {
    struct call_tree *tree;
    uint32_t number; /* the thread's THREAD_NUMBER */
    int64_t start;
    int64_t end; /* of the last span */

    uint64_t open_span;  /* node << LOG_STATE_BITS | state of the span that may still grow, or 0 */
    int64_t written_end; /* where the last closed span ends, in microseconds since `start` */
    uint32_t cpu_plus_one; /* the CPU that was last logged */
    wire_buffer spans;     /* the closed spans that are not yet passed to the writer */
};

struct thread_identity {
    pid_t process, thread;
    const char *command, *affinity;
    struct placement placement;
};

/* Call it before the thread's first span, and whenever its identity has changed. */
void thread_log_identify(struct thread_log *log, const struct thread_identity *identity);

/* Appends a span, or lengthens the last one if that has the same node and state. */
void thread_log_add(struct thread_log *log, uint32_t node, enum log_state state, int64_t length);
void thread_log_set_cpu(struct thread_log *log, uint32_t cpu);
/* Passes the spans so far to the log's writer, after the nodes that they refer to. */
void thread_log_flush(struct thread_log *log);
void thread_log_close(struct thread_log *log, bool has_exited);
