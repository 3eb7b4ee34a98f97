#include "record/usage.h"

#include "base/array.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void usage_read_io(struct proc_reader *reader, struct proc_file *io, struct io_bytes *bytes)
{
    const char *text = proc_read(reader, io);
    if (text)
        *bytes = (struct io_bytes){proc_number(text, "rchar:"), proc_number(text, "wchar:")};
}

uint64_t usage_peak_memory(struct proc_reader *reader, pid_t process)
{
    return proc_number(proc_read_once(reader, process, 0, "status"), "VmHWM:") * 1024;
}

/* Returns microseconds. A file has only one of the two labels, and cgroup v1 counts nanoseconds. */
static uint64_t throttled_time(struct proc_reader *reader, const char *path)
{
    const char *text = proc_read_path(reader, path);
    return proc_number(text, "throttled_usec") + proc_number(text, "throttled_time") / 1000;
}

/* Returns the path of the process's cgroup below /sys/fs/cgroup as a new string, or NULL if it has
 * no cgroup that can limit its CPU time. */
static char *find_cgroup(struct proc_reader *reader, pid_t process)
{
    const char *text = proc_read_once(reader, process, 0, "cgroup");
    static const char *const controllers[] = {":cpu,cpuacct:", ":cpuacct,cpu:", ":cpu:"};
    const char *v1_entry = NULL;
    for (size_t i = 0; text && !v1_entry && i < COUNT_OF(controllers); i++)
        v1_entry = strstr(text, controllers[i]);
    const char *path = v1_entry ? strchr(v1_entry + 1, ':') + 1 : proc_value(text, "0::");
    return path ? format_text("%s%.*s", v1_entry ? "/cpu" : "", (int)strcspn(path, "\n"), path)
                : NULL;
}

struct throttling throttling_open(struct proc_reader *reader, pid_t process)
{
    struct throttling throttling = {0};
    char *cgroup = find_cgroup(reader, process);
    for (char *end = cgroup ? strchr(cgroup, '\0') : NULL; end; end = strrchr(cgroup, '/')) {
        *end = '\0';
        char *file = format_text("/sys/fs/cgroup%s/cpu.stat", cgroup);
        array_push(&throttling.files, file);
        array_push(&throttling.at_start, throttled_time(reader, file));
    }
    free(cgroup);
    return throttling;
}

uint64_t throttling_read(const struct throttling *throttling, struct proc_reader *reader)
{
    uint64_t max_time = 0;
    for (size_t i = 0; i < throttling->files.count; i++) {
        uint64_t time = throttled_time(reader, throttling->files.items[i]);
        if (time > throttling->at_start.items[i] + max_time)
            max_time = time - throttling->at_start.items[i];
    }
    return max_time;
}

void throttling_close(struct throttling *throttling)
{
    string_list_free(&throttling->files);
    array_free(&throttling->at_start);
}
