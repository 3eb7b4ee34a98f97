/* A file's mappings, functions and locations, as the scopes that each location stands for. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/pprof/proto.h"

/* A frame, or in a kept run also a loop or line. The first of a location lacks its call's site. */
typedef ARRAY(struct scope) step_list;

struct code_location {
    uint32_t first, end; /* of its steps, outermost first */
    struct place place;  /* where it is in its innermost frame */
    bool has_dropped;    /* frames, from `end` on */
    bool starts_dropped; /* then it is whole, for a stack that has had no other frame yet */
};

struct code {
    step_list steps;
    ARRAY(struct code_location) locations;
    struct map positions; /* by id */
};

bool code_read(struct code *code, struct proto *proto);
void code_free(struct code *code);
