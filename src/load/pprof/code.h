/* Turns a pprof file's mappings, functions and locations into the scopes that each location stands
 * for. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/pprof/proto.h"

/* A step is a frame or, in a file that proftree wrote, also a loop or line. A location's first step
 * has no call site yet, since that depends on the stack. */
typedef ARRAY(struct scope) step_list;

struct code_location {
    uint32_t first, end; /* of its steps, outermost first */
    struct place place;  /* the source line in its innermost frame */
    bool has_dropped;    /* drop_frames removed its frames from `end` on */
    /* Its first frame matches drop_frames. Its frames are kept, since it may be a stack's root. */
    bool starts_dropped;
};

struct code {
    step_list steps;
    ARRAY(struct code_location) locations;
    struct map positions; /* by id */
};

bool code_read(struct code *code, struct proto *proto);
void code_free(struct code *code);
