/* The state of reading Callgrind's text, shared by its header lines and its body lines. */
#pragma once

#include "base/array.h"
#include "load/callgrind/lines.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/cost_writer.h"

#define UNKNOWN "???"

enum { MOST_POSITIONS = 3 };
enum name_table { OBJECT_NAMES, FILE_NAMES, FUNCTION_NAMES, NAME_TABLES };

/* What an `event:` line says. */
struct event_note {
    const char *name, *formula, *description; /* the last two may be NULL */
};

struct function {
    name_id object, file, name;
};

struct named_node {
    name_id object, file;
    uint32_t node_plus_one;
};

enum { GUESSED_OBJECT = 1, GUESSED_FILE = 2 };

struct call {
    uint32_t caller; /* a node */
    struct place site;
    struct function callee;
    uint32_t guessed; /* what the file left out, and the callee has from the caller */
};

/* What the numbers in "(12) name" stand for. Writers count them up, so most fit an array. */
struct numbered_names {
    id_list low_plus_one;
    struct map high;
};

struct rank {
    uint32_t number;
    const char *name;
    const struct input *last_input;
};

/* What all the files of a profile add up to. */
struct callgrind {
    struct profile *profile;
    struct cost_writer costs;
    struct callgrind_lines lines;
    struct map metrics; /* by name */
    ARRAY(struct event_note) notes;
    id_list first_lines;                   /* by node */
    ARRAY(struct named_node) latest_nodes; /* by name; most names have one function */
    ARRAY(struct call) calls;              /* by arc */
    struct index call_index;
    struct map code_files; /* by object */
    bool described;
    bool may_lack_costs; /* a part is cut, or its writer need not list every function */

    ARRAY(struct rank) ranks;
    uint32_t empty_ranks;       /* so far; they keep their numbers */
    struct map rank_by_process; /* the latest */
    struct map threads;         /* by rank and name */
    struct map dumps;           /* a set of threads and the names of their parts */
    size_t directory_size;      /* of the files' names */
    struct sole_program program;
};

struct column {
    uint32_t metric;
    double sum; /* of this part's own costs */
};

/* A header and the costs under it. */
struct part {
    unsigned keys; /* a bit for each that the header has had */
    bool has_body, has_calls, has_summary;
    bool closed;         /* its sums have come, and no cost since */
    uint64_t stray_line; /* the first in the body that means nothing; harmless only at its end */
    name_id thread_name, dump_name;
    uint32_t thread; /* known once there is a body */
};

enum writer {
    UNNAMED_WRITER,
    OTHER_WRITER,
    CALLGRIND,
    CACHEGRIND,
    LIKE_CACHEGRIND, /* by its header, which without a cache simulation has no mark of its own */
    XDEBUG,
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
    bool has_address;       /* as the first position */
    bool has_line_position; /* it is the last one */
    enum writer writer;

    /* Set by body lines. */
    struct numbered_names names[NAME_TABLES];
    uint64_t positions[MOST_POSITIONS];
    struct function function, callee;
    name_id source_file;
    bool has_function_file, has_callee_object, has_callee_file;
    bool call_pending; /* the next cost line is its cost */
    double call_count;
    bool warned_of_name, warned_of_line;

    /* The function's own costs are added up here, and stored when it changes. */
    uint32_t node; /* NO_ID until it is needed */
    struct cell_sums own_costs;
    ARRAY(struct cell) cells; /* of the cost line at hand */
};

static inline bool is_by_valgrind(const struct reader *reader)
{
    return reader->writer == CALLGRIND || reader->writer == CACHEGRIND;
}
