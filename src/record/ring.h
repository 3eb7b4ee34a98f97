/* Samples one thread with a perf event that counts its CPU time. Once in each period, the kernel
 * writes the thread's registers and the top of its stack into the event's ring buffer. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "symbols/registers.h"

#include <sys/types.h>

struct ring_settings {
    const struct register_layout *layout;
    int64_t period; /* the CPU time between samples, in nanoseconds */
    size_t bytes;   /* the size of the buffer, a power of two */
    bool samples_kernel;
};

/* The least value for `bytes`. */
size_t ring_smallest_size(void);

/* A zeroed ring is closed. */
struct ring {
    struct perf_event_mmap_page *page;
    int clock_event; /* the perf event's file descriptor */
    int fault_event; /* 0 before ring_sample_faults, and -1 if the kernel refused the event */
    struct ring_settings settings;
};

enum ring_outcome {
    RING_OPENED,
    RING_REFUSED,
    RING_LACKS_MEMORY, /* locked memory or file descriptors have run out */
};

/* Starts sampling a thread, where 0 means the calling one. Sets errno on failure. */
enum ring_outcome ring_open(struct ring *ring, pid_t thread, struct ring_settings settings);
void ring_close(struct ring *ring);

/* From now on the ring also gets the stack of one page fault in every `ring_fault_period`. */
void ring_sample_faults(struct ring *ring, pid_t thread);
uint64_t ring_fault_period(const struct ring *ring);

bool ring_is_empty(const struct ring *ring);
/* Whether the kernel may have dropped samples for lack of room. */
bool ring_is_full(const struct ring *ring);
/* The thread's CPU time since the ring was opened, in nanoseconds. Reading it briefly interrupts
 * the CPU on which the thread runs. */
int64_t ring_cpu_time(const struct ring *ring);

enum ring_record_kind {
    RECORD_OTHER,
    RECORD_OF_SAMPLE,
    RECORD_OF_FAULT, /* a sample of a page fault; its `cpu_time` is meaningless */
    RECORD_OF_LOSS,  /* the kernel dropped records because the ring was full */
    RECORD_OF_MAPPING,
    RECORD_OF_EXEC,
    RECORD_OF_EXIT,
};

/* The first group of fields is for samples, and the second for mappings and exec. A group that
 * does not apply is zero. */
struct ring_record {
    enum ring_record_kind kind;

    int64_t cpu_time; /* the thread's CPU time, as ring_cpu_time gives it */
    uint32_t cpu;
    bool is_in_kernel;
    uint64_t address;              /* the program counter */
    struct bytes registers, stack; /* empty in a 32-bit process */

    uint64_t start, size, offset, inode;
    const char *name; /* the path that was mapped, or the new command */
};

typedef ARRAY(uint64_t) ring_copy;

/* Removes the next record from the ring. The pointers in `record` point into `copy`. Returns false
 * if the ring is empty. */
bool ring_next(struct ring *ring, ring_copy *copy, struct ring_record *record);
