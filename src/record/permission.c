#include "record/permission.h"

#include "base/array.h"
#include "record/proc.h"
#include "symbols/executable.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WHAT_STILL_WORKS                                                                           \
    "proftree still opens what other tools record: gcc -pg and valgrind --tool=callgrind need no " \
    "permission"

static bool explain_refusal(int cause, struct error *error)
{
    enum { MAX_PARANOID_LEVEL = 2 };
    struct proc_reader reader = {0};
    const char *setting = proc_read_path(&reader, "/proc/sys/kernel/perf_event_paranoid");
    long paranoid = setting ? strtol(setting, NULL, 10) : 0;
    bool has_seccomp_filter =
        proc_number(proc_read_path(&reader, "/proc/self/status"), "Seccomp:") != 0;
    array_free(&reader.text);

    if (paranoid > MAX_PARANOID_LEVEL)
        return fail(error,
                    "cannot record: kernel.perf_event_paranoid is %ld, and an administrator must "
                    "lower it to 2; " WHAT_STILL_WORKS,
                    paranoid);
    if (has_seccomp_filter && (cause == EPERM || cause == EACCES || cause == ENOSYS))
        return fail(error,
                    "cannot record: a seccomp filter forbids perf_event_open; start the container "
                    "with --cap-add=PERFMON; " WHAT_STILL_WORKS);
    return fail(error, "cannot record: perf_event_open: %s; " WHAT_STILL_WORKS, strerror(cause));
}

bool permission_open_ring(struct ring *ring, struct ring_settings settings, struct error *error)
{
    if (why_no_elf_support)
        return fail(error, "cannot record: %s", why_no_elf_support);
    if (!settings.layout)
        return fail(error,
                    "cannot record: only the stacks of 64-bit x86, Arm and PowerPC are known");
    char children[64];
    snprintf(children, sizeof children, "/proc/self/task/%d/children", getpid());
    if (access("/proc/self/schedstat", R_OK) != 0 || access(children, R_OK) != 0)
        return fail(error, "cannot record: it needs /proc, and a kernel with CONFIG_SCHED_INFO and "
                           "CONFIG_PROC_CHILDREN; " WHAT_STILL_WORKS);
    settings.bytes = ring_smallest_size();
    settings.samples_kernel = true;
    enum ring_outcome outcome = ring_open(ring, 0, settings);
    if (outcome == RING_REFUSED) {
        settings.samples_kernel = false;
        outcome = ring_open(ring, 0, settings);
    }
    if (outcome == RING_LACKS_MEMORY && errno != EMFILE)
        return fail(error, "cannot record: no more memory may be locked for samples; raise "
                           "ulimit -l, or have kernel.perf_event_mlock_kb raised");
    return outcome == RING_OPENED || explain_refusal(errno, error);
}

bool permission_check_process(pid_t process, struct error *error)
{
    struct proc_reader reader = {0};
    struct task_status status;
    bool exists = proc_parse_status(proc_read_once(&reader, process, 0, "stat"), &status);
    bool is_readable = exists && proc_read_once(&reader, process, 0, "environ");
    array_free(&reader.text);
    return is_readable || fail(error, "cannot record process %d: %s", process,
                               exists ? "it belongs to another user, or has more rights than you"
                                      : "it is not running on this node");
}
