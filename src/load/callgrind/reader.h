/* The state of reading Callgrind's text, shared by its header lines and its body lines. */
#pragma once

#include "base/array.h"
#include "load/text.h"
#include "model/tally.h"

enum { MOST_POSITIONS = 3 };
enum name_table { OBJECT_NAMES, FILE_NAMES, FUNCTION_NAMES, NAME_TABLES };

/* What an `event:` line says. */
struct event_note {
    const char *name, *formula, *description; /* the last two may be NULL */
};

/* What all the files of a profile add up to. */
struct callgrind {
    struct profile *profile;
    struct tally tally;
    struct map metrics, threads; /* by name and by label */
    ARRAY(struct event_note) notes;
    id_list first_lines; /* by node */
    bool has_calls, described;
};

struct column {
    uint32_t metric;
    double sum; /* of this part's own costs */
};

/* A header and the costs under it. */
struct part {
    unsigned keys; /* a bit for each that the header has had */
    bool has_body, closed;
    uint64_t stray_line; /* the first in the body that means nothing; harmless only at its end */
    name_id thread_name;
    uint32_t thread; /* known once there is a body */
};

struct function {
    name_id object, file, name;
};

/* One file. */
struct reader {
    struct callgrind *callgrind;
    struct profile *profile;
    struct text text;

    /* Set by header lines. */
    struct part part;
    name_id process;
    ARRAY(struct column) columns;
    size_t position_count;
    bool has_line_position; /* it is the last one */
    bool by_valgrind;       /* so every part ends with its sums */
    bool has_creator;

    /* Set by body lines. */
    struct map names[NAME_TABLES];
    uint64_t positions[MOST_POSITIONS];
    struct function function, callee;
    name_id source_file;
    bool has_function_file, has_callee_object, has_callee_file;
    bool call_pending; /* the next cost line is its cost */
    double call_count;
    bool warned_of_name, warned_of_line;

    /* The function's own costs are added up here, and tallied when it changes. */
    uint32_t node; /* NO_ID until it is needed */
    struct cell_sums own_costs;
};
