/* Reads the files of a process or a thread in /proc. Every read fails once the task has gone. */
#pragma once

#include "base/array.h"

#include <sys/types.h>

/* A file that is read repeatedly. It stays open unless file descriptors are scarce. */
struct proc_file {
    pid_t process, thread; /* thread 0 is the process as a whole */
    const char *name;      /* within the task's folder, such as "stat" */
    int descriptor;        /* 0 while it is closed */
};

/* Holds the text that was read last. A zeroed reader closes each file after reading it. */
struct proc_reader {
    ARRAY(char) text;      /* followed by a NUL */
    int spare_descriptors; /* how many more files may be kept open */
};

/* Returns the file's text, which is valid until the next read. Returns NULL and sets errno on
 * failure. */
const char *proc_read(struct proc_reader *reader, struct proc_file *file);
void proc_close(struct proc_reader *reader, struct proc_file *file);
const char *proc_read_once(struct proc_reader *reader, pid_t process, pid_t thread,
                           const char *name);
/* Reads any small file, such as a kernel setting. */
const char *proc_read_path(struct proc_reader *reader, const char *path);

/* What follows a label at the start of a line, without leading blanks; NULL if there is none. */
const char *proc_value(const char *text, const char *label);
/* The number that follows the label, or 0. */
uint64_t proc_number(const char *text, const char *label);

/* Replaces `ids` with the entries whose names are numbers, such as the processes in /proc or the
 * threads in /proc/PID/task. */
void proc_list(id_list *ids, const char *folder);

enum { COMMAND_BYTES = 16 };

/* The fields of /proc/PID/stat that are needed. */
struct task_status {
    char command[COMMAND_BYTES];
    char state; /* the kernel's letter, such as R or S */
    pid_t parent;
    /* `faults` is minor plus major, `cpu_ticks` user plus system, and `start_ticks` since boot. */
    uint64_t faults, cpu_ticks, thread_count, start_ticks;
    uint64_t image_hash; /* of its memory layout, so exec changes it; 0 if absent or unreadable */
};

/* Parses the text of /proc/PID/stat. Returns false if the text is NULL, or the task has exited. */
bool proc_parse_status(const char *text, struct task_status *status);
