/* The pieces of a program that costs are charged to. Files and modules are just their names. */
#pragma once

#include "base/names.h"

/* What a scope, a graph's node or a row stands for. */
enum kind {
    KIND_TOTAL,
    /* Frames: these count as procedures in every view. */
    KIND_PROCEDURE,
    KIND_ENTRY,   /* a root that is not a real frame, such as a thread's start */
    KIND_INLINED, /* an inlined call */
    /* Code inside a frame. */
    KIND_REGION, /* inlined code that is not recorded as a call */
    KIND_LOOP,
    KIND_LINE,           /* a source line that has a row in the tree */
    KIND_FLAT_ONLY_LINE, /* a source line or an instruction that has no row in the tree */
    KIND_CALL,           /* a call site with no callee below it, as when HPCToolkit prunes that */
    KIND_INSTRUCTION,    /* only for rows; no scope has this kind */
    /* Groups of procedures. */
    KIND_CYCLE,
    KIND_FILE,
    KIND_MODULE,
    KIND_ACTIVITY,
};

enum { KIND_COUNT = KIND_ACTIVITY + 1 };

static inline bool kind_is_frame(enum kind kind)
{
    return kind == KIND_PROCEDURE || kind == KIND_ENTRY || kind == KIND_INLINED;
}

static inline bool kind_is_group(enum kind kind)
{
    return kind == KIND_CYCLE || kind == KIND_FILE || kind == KIND_MODULE || kind == KIND_ACTIVITY;
}

static inline bool kind_is_line(enum kind kind)
{
    return kind == KIND_LINE || kind == KIND_FLAT_ONLY_LINE;
}

/* What kind of work a cost was spent on. User-defined activities are numbered after these. */
enum activity {
    ACTIVITY_COMPUTE,
    ACTIVITY_COMMUNICATION,
    ACTIVITY_THREADING,
    ACTIVITY_GPU,
    ACTIVITY_IO,
    ACTIVITY_MEMORY,
    ACTIVITY_IDLE,
    ACTIVITY_CORE_WAIT, /* ready to run, but without a core */
    BUILTIN_ACTIVITY_COUNT,
};

/* A position in the source code. A file of NO_NAME and a line of 0 mean unknown. */
struct place {
    name_id file;
    uint32_t line;
};

enum { NO_PROCEDURE = 0 };

/* Two procedures are the same if their fields before `address` are equal. */
struct procedure {
    name_id name, module;
    struct place place;
    uint64_t variant;       /* distinguishes procedures whose name, module and place agree */
    uint64_t address, size; /* a size of 0 is unknown; the address is unknown if both are 0 */
    /* The activity that the format assigns to this procedure and its callees; compute by
     * default. */
    enum activity activity_hint;
    bool is_runtime;       /* its format says that it is a library's routine, not the user's */
    bool is_parallel;      /* its format says that its work is divided among the workers */
    bool is_gpu_operation; /* a kernel, copy or memset in a trace; it runs on a GPU's stream */
};
