/* From any row to the machine code that it stands for. */
#pragma once

#include "study/shapes/part.h"

struct hot_instruction {
    uint32_t instruction; /* NO_ID if none has a cost */
    uint32_t host;        /* the procedure whose machine code it is part of */
};

/* The costliest in a part's own code, with what is inlined there; or else in its procedure's.
 * The column is one of the run's. */
struct hot_instruction hot_instruction_of(const struct run *run, const struct part *part,
                                          uint32_t column);
