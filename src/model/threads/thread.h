/* The identity of a thread: its node, rank, process and number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UNKNOWN_NUMBER INT64_MIN

/* THREAD_IO_SERVER is a process that only does I/O for the others, as in DVM. */
enum thread_kind { THREAD_CPU, THREAD_GPU_STREAM, THREAD_IO_SERVER };

/* An unknown text is NULL, and an unknown number is UNKNOWN_NUMBER. Initialise the struct with
 * thread_unknown(), since 0 is a valid number. */
struct thread {
    const char *node; /* the host's name */
    int64_t rank;
    const char *file; /* the file that it came from, in a format where each file is a rank */
    int64_t process;
    int64_t number; /* its number within its rank or process, or the system's thread id */
    const char *command;
    enum thread_kind kind;
    /* Another thread covers the same time, as when the main thread waits for PyTorch's backward
     * thread. So this thread is usually not a worker of its own. */
    bool is_duplicate;
    /* The name that is shown. If it is NULL, profile_add_thread makes it from the other fields. */
    const char *label;
    const char *affinity; /* the CPUs that it may run on, as in "0-3,8" */
};

static inline struct thread thread_unknown(void)
{
    return (struct thread){
        .rank = UNKNOWN_NUMBER, .process = UNKNOWN_NUMBER, .number = UNKNOWN_NUMBER};
}

/* Whether the thread belongs to a rank. A file counts as a rank even if it has no rank number. */
static inline bool thread_has_rank(struct thread thread)
{
    return thread.rank != UNKNOWN_NUMBER || thread.file;
}

/* A new string: "rank 2 thread 500 (GPU stream)", "rank5.perf thread 4242 (heat)". */
char *thread_make_label(const struct thread *thread);
