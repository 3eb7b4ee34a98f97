/* What a PTX file tells of its instruction lines: their function, CUDA line and text. */
#pragma once

#include "base/array.h"
#include "base/input.h"
#include "model/code.h"

struct ptx_function {
    name_id name;       /* mangled */
    uint64_t line;      /* in the PTX file */
    struct place place; /* of its first .loc */
};

struct ptx_instruction {
    uint64_t line;
    uint32_t function;
    struct place place; /* in the CUDA source; line 0 if there is none */
    name_id text;
};

/* A zeroed one is empty. It has names of its own, since most candidates are never used. */
struct ptx {
    struct names names;
    ARRAY(struct ptx_function) functions;
    ARRAY(struct ptx_instruction) instructions; /* by line */
};

/* Reads the input to its end, and closes it. Free the result even on failure. */
bool ptx_read(struct ptx *ptx, struct input *input);
void ptx_free(struct ptx *ptx);

/* NULL if that is no instruction line. */
const struct ptx_instruction *ptx_instruction_at(const struct ptx *ptx, uint64_t line);
