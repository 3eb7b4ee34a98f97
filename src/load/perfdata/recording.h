/* One perf.data file: its header, and what it tells about the run apart from the samples. */
#pragma once

#include "base/index.h"
#include "load/loader.h"
#include "load/perfdata/events.h"

#include <time.h>

#define PERF_MAGIC "PERFILE2"
#define PERF_MAGIC_SWAPPED "2ELIFREP"

struct recording {
    struct load *load;
    struct input *input;
    struct bytes file;     /* all of its bytes */
    bool mapped;           /* `file` is a memory mapping, and not the input's buffer */
    struct timespec mtime; /* the file's modification time, or the current time for a pipe */

    struct cursor data;    /* the data section, which holds the records */
    bool unfinished;       /* perf never completed the header */
    bool truncated;        /* the file ends before its data or its features do */
    bool has_thread_files; /* perf record --threads put more data into files data.N beside it */

    struct events events;
    struct map build_ids; /* from a binary's path to its build id, both as name_ids */
    const char *host, *release, *architecture; /* as uname gives them, or NULL */
};

/* Reads the header. Call recording_close even if this fails. */
bool recording_open(struct recording *recording, struct load *load, struct input *input);
void recording_close(struct recording *recording);

/* Reads a record that perf wrote itself. In a pipe, such records replace the header. */
bool recording_read_header_record(struct recording *recording, struct record *record);
