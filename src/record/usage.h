/* Reads a job's peak memory, its I/O, and the time for which its cgroup was throttled. */
#pragma once

#include "base/array.h"
#include "base/path.h"
#include "record/proc.h"

struct io_bytes {
    uint64_t read, written; /* by system calls, including those on pipes and cached files */
};

/* Reads a process's counts from `io`, its /proc/PID/io. They include those of the children that it
 * has waited for. Leaves `bytes` unchanged if the file cannot be read. */
void usage_read_io(struct proc_reader *reader, struct proc_file *io, struct io_bytes *bytes);

/* The process's peak resident memory in bytes, or 0 if it is not known. */
uint64_t usage_peak_memory(struct proc_reader *reader, pid_t process);

/* CPU limits may be set on the process's cgroup or on any above it. A zeroed struct watches
 * none. */
struct throttling {
    path_list files;          /* the cpu.stat of each of these cgroups */
    ARRAY(uint64_t) at_start; /* by file: the throttled microseconds at throttling_open */
};

struct throttling throttling_open(struct proc_reader *reader, pid_t process);
/* The longest that any of the cgroups has been throttled since throttling_open, in microseconds. */
uint64_t throttling_read(const struct throttling *throttling, struct proc_reader *reader);
void throttling_close(struct throttling *throttling);
