/* Finds the costliest instruction of a row. */
#pragma once

#include "study/shapes/part.h"

struct hot_instruction {
    uint32_t instruction; /* NO_ID if none has a cost in any metric */
    uint32_t host;        /* the procedure whose machine code it is part of */
};

/* Searches the part's own code, including inlined code. If no instruction there has a cost in any
 * metric, the whole procedure is searched. `column` is a column of the run's profile, not of the
 * study. `costs` is indexed by instruction, and receives the costs in the code that was searched.
 */
struct hot_instruction hot_instruction_find(const struct run *run, const struct part *part,
                                            uint32_t column, double *costs);
