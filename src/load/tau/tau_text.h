/* Parses a file named profile.N.C.T, for node, context and thread. It holds one thread's values of
 * one metric. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_run.h"

/* Whether a line is the heading that starts such a profile: "N templated_functions". */
bool tau_is_text_heading(const char *line);

/* Reads N, C and T from a name like PREFIX.N.C.T, which may end in ".gz". */
bool tau_scan_file_name(const char *name, const char *prefix, struct tau_thread *thread);

/* In the structs below, each string is stored as an offset into tau_text.texts. */
struct tau_text_entry {
    size_t text; /* its name, a newline and its groups */
    size_t name_size;
    uint64_t line; /* in the file, for messages */
    double calls, exclusive, inclusive;
};

struct tau_text_attribute {
    size_t name, value;
};

struct tau_text_event {
    size_t name;
    struct tau_user_event numbers;
};

/* The contents of a file, up to its first error. A zeroed struct is empty. */
struct tau_text {
    ARRAY(char) texts;
    bool has_header;      /* the heading and the metadata were read */
    bool is_truncated;    /* the entries are complete, but the sections after them are not */
    size_t metric;        /* the metric's name according to the heading */
    uint64_t header_line; /* the metadata's line, for messages */
    ARRAY(struct tau_text_attribute) attributes;
    ARRAY(struct tau_text_entry) entries;
    ARRAY(struct tau_text_event) events;
};

/* Parses the input into `file`, reusing the memory that `file` has from an earlier call. A failure
 * is stored in the input's error. This touches no shared state, so it can run on any thread. */
void tau_text_parse(struct tau_text *file, struct input *input);
void tau_text_free(struct tau_text *file);
