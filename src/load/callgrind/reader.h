/* The state of reading Callgrind's text, shared by its header lines and its body lines. */
#pragma once

#include "base/array.h"
#include "load/callgrind/lines.h"
#include "load/rank_files.h"
#include "load/text.h"
#include "model/cost_writer.h"

#define UNKNOWN "???" /* Valgrind's name for an unknown object, file or function */

enum { MAX_POSITIONS = 3 }; /* a cost line starts with some of instr, bb and line */
enum name_table { OBJECT_NAMES, FILE_NAMES, FUNCTION_NAMES, NAME_TABLE_COUNT };

/* What an `event:` line says. */
struct event_note {
    const char *name, *formula, *description; /* the last two may be NULL */
};

struct function {
    name_id object, file, name;
};

/* The function that was last looked up under some name, and its graph node. */
struct named_node {
    name_id object, file;
    uint32_t node_plus_one;
};

enum { GUESSED_OBJECT = 1, GUESSED_FILE = 2 };

struct call {
    uint32_t caller; /* a node */
    struct place site;
    struct function callee;
    uint32_t guessed; /* GUESSED_ flags: the callee's fields that are copied from the caller */
};

/* The names that the numbers in "(12) name" stand for. Most numbers are small, and index the array;
 * the others are keys of the map. */
struct numbered_names {
    id_list low_plus_one;
    struct map high;
};

struct rank {
    uint32_t number;                /* lost ranks use up numbers too */
    const char *name;               /* its first file's name, without a thread's suffix */
    const struct input *last_input; /* the latest file that belonged to it */
};

/* The state that all files of a profile share. */
struct callgrind {
    struct profile *profile;
    struct cost_writer costs;
    struct callgrind_lines lines;
    struct map metrics; /* from an event's name to its metric */
    ARRAY(struct event_note) notes;
    id_list first_lines; /* by node: the first line with a cost in its own file, or 0 */
    /* A cache by name, since most names belong to one function. */
    ARRAY(struct named_node) latest_nodes;
    ARRAY(struct call) calls; /* by arc */
    struct index call_index;
    struct map code_files; /* from an object's name to its index in instructions.files */
    bool has_facts;        /* the first part has ended; later headers add no facts to the profile */
    /* Some part is truncated, disagrees with its totals, or was not written by Callgrind. */
    bool may_lack_costs;

    ARRAY(struct rank) ranks;
    uint32_t empty_file_count;  /* empty files so far that stand for lost ranks */
    struct map rank_by_process; /* from a pid to the index of its latest entry in `ranks` */
    struct map threads;         /* from (index in `ranks`, thread name) to the thread */
    struct map dumps;           /* the set of (thread, part name) pairs seen so far */
    size_t directory_size;      /* the length of the directory prefix that the files share */
    struct first_program program;
};

/* One of the events for which a cost line has a number. */
struct column {
    uint32_t metric;
    double sum; /* of the exclusive costs in the current part */
};

/* What the format calls a part: a header and the costs under it. A file may have several. */
struct part {
    unsigned keys; /* a bit for each key that has occurred in the header */
    bool has_body, has_calls, has_summary;
    bool closed;         /* the final totals: or summary: line was read, and no cost since */
    uint64_t stray_line; /* the first unknown line in the body; an error if more costs follow */
    name_id thread_name, dump_name; /* the values of thread: and part: */
    uint32_t thread;                /* known once there is a body */
};

/* The tool that wrote a file. */
enum writer {
    UNNAMED_WRITER, /* nothing has identified the writer */
    OTHER_WRITER,   /* the creator: line names a tool that is not listed here */
    CALLGRIND,
    CACHEGRIND,
    LIKE_CACHEGRIND, /* only the shape of the header suggests Cachegrind */
    XDEBUG,
};

/* The state of reading one file. */
struct reader {
    struct callgrind *callgrind;
    struct profile *profile;
    struct text text;

    /* Set by header lines. */
    struct part part;
    name_id process; /* the value of pid: */
    ARRAY(struct column) columns;
    size_t position_count;  /* how many positions come before the costs on a cost line */
    bool has_address;       /* the first position is an address */
    bool has_line_position; /* the last position is a line */
    enum writer writer;

    /* Set by body lines. */
    struct numbered_names names[NAME_TABLE_COUNT];
    uint64_t positions[MAX_POSITIONS]; /* of the latest cost line */
    struct function function, callee;
    name_id source_file;    /* of the coming cost lines; in inlined code, not the function's */
    bool has_function_file; /* an fl= line has been read */
    bool has_callee_object, has_callee_file; /* these were given for the coming call */
    bool call_pending;                       /* the next cost line belongs to a call */
    double call_count;                       /* of the pending call */
    bool warned_of_name, warned_of_line;     /* of an undefined name, and of a huge line number */

    /* The current function's own costs are added up here, and stored when the next function
     * begins. */
    uint32_t node; /* the function's graph node; NO_ID until its first cost line */
    struct cell_sums own_costs;
    ARRAY(struct cell) cells; /* of the current cost line */
};

static inline bool is_written_by_valgrind(const struct reader *reader)
{
    return reader->writer == CALLGRIND || reader->writer == CACHEGRIND;
}
