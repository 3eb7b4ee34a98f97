/* The log that a recorder writes. Users keep these files, so a number here never changes and is
 * never used again.
 *
 * A line of text gives the version. The rest is a protocol buffer message that only grows: each of
 * its fields is one record, which refers to earlier records alone. So a log may be read while it is
 * written, and may end anywhere. A reader passes over the fields that it does not know.
 *
 * Names, modules, sites and nodes are numbered from 1 in the order of their records, and 0 is none.
 * Unless noted, lengths of time are in microseconds, and times count from the start of the log. */
#pragma once

#define LOG_MAGIC "proftree recording "
#define LOG_SUFFIX ".proftree"

enum { LOG_VERSION = 1, LOG_TIME_UNIT = 1000 /* nanoseconds */ };

enum log_record {
    LOG_START = 1,
    LOG_NAME,   /* text */
    LOG_MODULE, /* a file of code */
    LOG_SITE,   /* an address in a module, or a frame that has only a name */
    /* Packed pairs, one for each node of the tree of stacks: its number minus its parent's, and
     * its site. A root has the parent number 0, and its site names a command. */
    LOG_NODES,
    LOG_THREAD,
    /* Packed: a thread's number, and then pairs of (node << LOG_STATE_BITS | state) and a length of
     * time. Each span starts where the thread's last one ended. */
    LOG_SPANS,
    LOG_THREAD_END, /* the number of a thread that has exited */
    /* If a live thread's last span is a sleep, that sleep lasts until this record's TOTAL_TIME. */
    LOG_TOTALS,
    LOG_END,
};

enum log_start_field {
    START_JOB = 1, /* text that the logs of one job share */
    START_HOST,
    START_TIME,   /* nanoseconds since 1970 */
    START_PERIOD, /* the initial sampling period, in nanoseconds */
};

enum log_module_field {
    MODULE_PATH = 1,
    MODULE_BUILD_ID,
    MODULE_MTIME, /* without a build id: the file's last change, in seconds since 1970 */
};

/* A site is a packed list of numbers: its module, its link-time address, and then these five for
 * each frame, from the innermost inlined call to the real function. The first file and line are the
 * position in the frame's function, and the second pair is where that function is defined. */
enum log_frame_word {
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    FRAME_DEFINITION_FILE,
    FRAME_DEFINITION_LINE
};
enum { FRAME_WORDS = FRAME_DEFINITION_LINE + 1 };

/* A later record of the same thread replaces every field except the start time. */
enum log_thread_field {
    THREAD_NUMBER = 1, /* from 0, in the order of first records */
    THREAD_START,
    THREAD_PROCESS_ID,
    THREAD_ID, /* the kernel's tid */
    THREAD_COMMAND,
    THREAD_AFFINITY, /* the CPUs that it may use, as text such as "0-3,8" */
    THREAD_RANK_PLUS_ONE,
    THREAD_RANK_COUNT,
    THREAD_BINDING_OPTION, /* the launcher's option for giving each thread a core */
};

enum log_state {
    STATE_RUNNING,
    STATE_ASLEEP,
    STATE_READY,  /* waiting for a core */
    STATE_SYSTEM, /* running in the kernel; the next two also give the likely cause */
    STATE_SYSTEM_IO,
    STATE_SYSTEM_FAULTS,
    STATE_UNSAMPLED, /* running, but no sample gives its stack */
    STATE_MOVED,     /* not a span: the thread now runs on the CPU given in place of the node */
};
enum { LOG_STATE_BITS = 3 };

/* The fields of LOG_TOTALS. They count from the start of the log, and a later record replaces an
 * earlier one. */
enum log_total {
    TOTAL_TIME = 1,    /* when this record was made */
    TOTAL_PERIOD,      /* the current interval between samples, in nanoseconds */
    TOTAL_PEAK_MEMORY, /* of the largest process, in bytes */
    TOTAL_BYTES_READ,  /* this and the next are rchar and wchar of /proc/PID/io */
    TOTAL_BYTES_WRITTEN,
    TOTAL_THROTTLED_TIME, /* how long a cgroup's CPU quota held the job back */
    TOTAL_SAMPLES,        /* of running threads */
    TOTAL_LOST_SAMPLES,
    TOTAL_STACKS,              /* all stacks: of running threads, page faults and sleeps */
    TOTAL_TRUNCATED_STACKS,    /* stacks that do not reach the outermost frame */
    TOTAL_GUESSED_STACKS,      /* see `is_guessed` in stack_walk.h */
    TOTAL_FORBIDDEN_STACKS,    /* stacks that the recorder had no permission to read */
    TOTAL_SWITCHES,            /* context switches of threads while they were being sampled */
    TOTAL_CPU_TIME,            /* of the command and all its children, once it has ended */
    TOTAL_UNFINISHED,          /* 1 if the job was killed, or outlived the recorder */
    TOTAL_TIME_BETWEEN_BURSTS, /* CPU time in the pauses of `struct bursts` (thread_watch.h) */
    TOTAL_RECORDER_TIME,       /* the CPU time of proftree itself */
    LOG_TOTAL_LIMIT,
};

/* The frame that is added to a sleep whose stack does not show its cause. */
#define LOG_ASLEEP_FRAME "<asleep>"

/* The last record of a whole log: LOG_END with the text "end". */
#define LOG_ENDING "\x52\003end"
