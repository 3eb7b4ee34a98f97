/* Reads a PTX file, and keeps the function, the CUDA line and the text of each instruction. */
#pragma once

#include "base/array.h"
#include "base/input.h"
#include "model/code.h"

struct ptx_function {
    name_id name;       /* mangled */
    uint64_t line;      /* in the PTX file */
    struct place place; /* the CUDA line of its first .loc directive */
};

struct ptx_instruction {
    uint64_t line;      /* in the PTX file */
    uint32_t function;  /* an index in ptx.functions */
    struct place place; /* in the CUDA source; line 0 if there is none */
    name_id text;
};

/* A zeroed struct is empty. Its name_ids refer to `names` and not to the profile's names, since
 * most files that are read turn out not to fit the statistics. */
struct ptx {
    struct names names;
    ARRAY(struct ptx_function) functions;
    ARRAY(struct ptx_instruction) instructions; /* sorted by line */
};

/* Reads the input to its end, and closes it. Free the result even on failure. */
bool ptx_read(struct ptx *ptx, struct input *input);
void ptx_free(struct ptx *ptx);

/* Returns NULL if that line has no instruction. */
const struct ptx_instruction *ptx_instruction_at(const struct ptx *ptx, uint64_t line);
