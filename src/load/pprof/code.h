/* Turns a pprof file's mappings, functions and locations into the scopes that each location stands
 * for. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/pprof/proto.h"

/* A step is one scope that a location adds to a stack: a frame or, in a file that proftree wrote,
 * also a loop or line. A location's first step has no call site yet, since that depends on the
 * stack. */
typedef ARRAY(struct scope) step_list;

struct code_location {
    uint32_t first, end; /* its range in `steps`, outermost first */
    struct place place;  /* the source line in its innermost frame */
    bool has_dropped;    /* one of its frames matches drop_frames */
    /* Its outermost frame matches drop_frames. All its frames are then stored, since the location
     * may be a stack's root. If only an inner frame matches, the steps end before that frame. */
    bool starts_dropped;
};

struct code {
    step_list steps;
    ARRAY(struct code_location) locations;
    struct map positions; /* from a location's id to its index in `locations` */
};

bool code_read(struct code *code, struct proto *proto);
void code_free(struct code *code);
