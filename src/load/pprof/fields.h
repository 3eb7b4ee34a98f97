/* The fields of pprof's profile.proto, which both the loader and --report=pprof use. Those from
 * 1000 on are proftree's own, and other readers skip them.
 *
 * Users store these files, so no number here may change or be reused. In the PROFILE_, ITEM_ and
 * EXACT_ fields, $ marks an index into the table of strings. */
#pragma once

#include "model/code.h"
#include "model/threads/thread.h"

enum {
    PROFILE_TYPE = 1,
    PROFILE_SAMPLE,
    PROFILE_MAPPING,
    PROFILE_LOCATION,
    PROFILE_FUNCTION,
    PROFILE_STRING,
    PROFILE_DROP_FRAMES, /* $ */
    PROFILE_KEEP_FRAMES, /* $ */
    PROFILE_TIME,
    PROFILE_DURATION,
    PROFILE_PERIOD_TYPE,
    PROFILE_PERIOD,
    PROFILE_COMMENT,      /* $ */
    PROFILE_DEFAULT_TYPE, /* $ */
    /* $. It marks a file that proftree wrote, whose source lines are in LOCATION_PART. */
    PROFILE_TITLE = 1000,
    PROFILE_SUMMED_WORKERS, /* the number of workers, if the file has only their sum */
    PROFILE_METRIC,         /* one for each sample type */
    PROFILE_THREAD,
    PROFILE_FACT,
    PROFILE_CAVEAT,     /* $ */
    PROFILE_ELAPSED,    /* seconds, as a double */
    PROFILE_INCOMPLETE, /* $: why the run is incomplete */

    /* A call graph, a flat profile or a pruned tree cannot be rebuilt from stacks. Such a run is
     * stored a second time in the following fields, and proftree reads those instead of the
     * samples, unless it adds up several files. Slots are numbered in the order of the messages
     * that take them. */
    PROFILE_PROCEDURE, /* numbered from 1 */
    PROFILE_SCOPE,     /* takes the next slot; slot 0 is the total */
    PROFILE_NODE,      /* numbered from 0; takes two slots: its own, and node_root_slot */
    PROFILE_ARC,       /* takes a slot */
    PROFILE_NODE_LINE, /* takes a slot */
    PROFILE_CELLS,     /* the values of the slots */
    PROFILE_EXACT, /* has the EXACT_ fields; comes last, and so shows that the copy is complete */
};

enum { TYPE_NAME = 1, TYPE_UNIT };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINED = 10 };

enum {
    SAMPLE_LOCATIONS = 1, /* innermost first */
    SAMPLE_VALUES,
    SAMPLE_LABEL,
    SAMPLE_CALLS = 1000, /* the number of calls, as a double */
    SAMPLE_EXACT_VALUES, /* packed doubles, written if the integer values would lose a fraction */
};

enum {
    LOCATION_ID = 1,
    LOCATION_MAPPING,
    LOCATION_LINE = 4,    /* innermost first */
    LOCATION_KIND = 1000, /* its frame's kind, as a position in stored_kinds */
    LOCATION_PART,        /* the loops and lines inside its frame, outermost first */
};

enum {
    FUNCTION_ID = 1,
    FUNCTION_NAME,
    FUNCTION_SYSTEM_NAME,
    FUNCTION_FILE,
    FUNCTION_LINE,
    FUNCTION_VARIANT = 1000,
    FUNCTION_HINT,     /* its activity, as a position in stored_hints */
    FUNCTION_ORIGINAL, /* the id of the real function, if this is a copy with another file */
    FUNCTION_FLAGS,
};

/* The bits of FUNCTION_FLAGS, and of a procedure's ITEM_FLAGS. */
enum { IS_GPU_OPERATION = 1, IS_RUNTIME = 2, IS_PARALLEL = 4 };

static inline unsigned encode_procedure_flags(const struct procedure *procedure)
{
    return procedure->is_gpu_operation * IS_GPU_OPERATION | procedure->is_runtime * IS_RUNTIME |
           procedure->is_parallel * IS_PARALLEL;
}

static inline void decode_procedure_flags(struct procedure *procedure, uint64_t flags)
{
    procedure->is_gpu_operation = flags & IS_GPU_OPERATION;
    procedure->is_runtime = flags & IS_RUNTIME;
    procedure->is_parallel = flags & IS_PARALLEL;
}

/* The fields of LOCATION_PART, PROFILE_METRIC and PROFILE_FACT. */
enum { PART_KIND = 1, PART_NAME, PART_FILE, PART_LINE };
enum { METRIC_UNIT = 1, METRIC_PERIOD, METRIC_DESCRIPTION, METRIC_FLAGS };
enum { FACT_SECTION = 1, FACT_NAME, FACT_VALUE };

/* The bits of METRIC_FLAGS. All but the first apply only to PROFILE_CELLS, and not to the
 * samples. */
enum {
    IS_SAMPLED = 1,
    LACKS_INCLUSIVE = 2,
    LACKS_EXCLUSIVE = 4,
    STAYS_LOCAL = 8, /* the metric's `no_propagation` */
    IS_NET = 16,
    MAY_EXCEED_TOTAL = 32,
    HAS_NO_THREADS = 64,
};

/* The fields of a procedure, scope, node, arc or line. Each uses only some of them. */
enum {
    ITEM_NAME = 1, /* $ */
    ITEM_MODULE,   /* $ */
    ITEM_FILE,     /* $ */
    ITEM_LINE,
    ITEM_VARIANT,
    ITEM_HINT,
    ITEM_KIND,
    ITEM_PROCEDURE,
    ITEM_OWNER, /* a scope's parent, an arc's caller or a line's node */
    ITEM_CALLEE,
    ITEM_CONTEXT, /* a node's `context` */
    ITEM_FLAGS,
    ITEM_FIELD_COUNT,
};

/* The bits of a node's or an arc's ITEM_FLAGS. */
enum { IS_ESTIMATED = 1, IS_UNKNOWN = 2, INCLUDES_HIDDEN_COST = 4, IS_JUNCTION = 8 };

/* The fields of PROFILE_CELLS. The last three are packed lists, with an entry for each value. */
enum {
    CELLS_THREAD = 1, /* counted from 1; 0 is the sum of all */
    CELLS_SLOTS,
    CELLS_COLUMNS, /* 0 is the calls; then each type has its inclusive and its exclusive side */
    CELLS_VALUES,  /* doubles */
};

enum { EXACT_FLAGS = 1, EXACT_WHY_NO_CALLS /* $ */ };

/* The bits of EXACT_FLAGS. */
enum {
    IS_GRAPH = 1,
    IS_SOLVED = 2,
    ARCS_HAVE_EXCLUSIVE = 4,
    COUNTS_SELF_CALLS = 8,
    FILES_FOLLOW_LINES = 16,
};

/* Caveats that tell the reader of a file what its samples lack. */
#define CAVEAT_FROM_GRAPH "kept from a call graph: its stacks are estimates"
#define CAVEAT_FROM_FLAT "kept from a flat profile: it has exclusive costs only"

/* The fields of PROFILE_THREAD. A rank, process or thread number that is left out is unknown. */
enum {
    IDENTITY_LABEL = 1,
    IDENTITY_NODE,
    IDENTITY_RANK,
    IDENTITY_FILE,
    IDENTITY_PROCESS,
    IDENTITY_NUMBER,
    IDENTITY_COMMAND,
    IDENTITY_KIND,
    IDENTITY_IS_DUPLICATE, /* the thread's `is_duplicate` */
};

/* A file stores an enum's value as its position in one of these tables. */
static const unsigned stored_kinds[] = {
    KIND_PROCEDURE, KIND_ENTRY,          KIND_INLINED, KIND_REGION, KIND_LOOP,
    KIND_LINE,      KIND_FLAT_ONLY_LINE, KIND_CALL,    KIND_FILE,   KIND_MODULE};
static const unsigned stored_hints[] = {
    ACTIVITY_COMPUTE, ACTIVITY_COMMUNICATION, ACTIVITY_THREADING, ACTIVITY_GPU,
    ACTIVITY_IO,      ACTIVITY_MEMORY,        ACTIVITY_IDLE,      ACTIVITY_CORE_WAIT};
static const unsigned stored_thread_kinds[] = {THREAD_CPU, THREAD_GPU_STREAM, THREAD_IO_SERVER};
