/* A profile.N.C.T file: one thread's values of one metric. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_run.h"

/* Whether a line is the first of such a file. */
bool tau_text_starts(const char *line);

/* Reads N, C and T from a name like PREFIX.N.C.T, which may end in ".gz". */
bool tau_scan_file_name(const char *name, const char *prefix, struct tau_thread *thread);

/* Strings are offsets into the file's `texts`. */
struct tau_text_entry {
    size_t text, name_size; /* its name, a newline and its groups */
    uint64_t line;
    double calls, exclusive, inclusive;
};

struct tau_text_attribute {
    size_t name, value;
};

struct tau_text_event {
    size_t name;
    struct tau_user_event numbers;
};

/* The contents of a file, up to its first error. A zeroed one is empty. */
struct tau_text {
    ARRAY(char) texts;
    bool has_header, lacks_tail;
    size_t metric; /* as the heading names it */
    uint64_t header_line;
    ARRAY(struct tau_text_attribute) attributes;
    ARRAY(struct tau_text_entry) entries;
    ARRAY(struct tau_text_event) events;
};

/* Touches no shared state, so it can run on any thread. Reports a failure in the input's error, and
 * reuses the memory that `file` has from an earlier call. */
void tau_text_parse(struct tau_text *file, struct input *input);
void tau_text_free(struct tau_text *file);
