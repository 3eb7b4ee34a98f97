/* The flat view by instruction, for both shapes. */
#pragma once

#include "model/instructions.h"
#include "study/shapes/shape.h"

extern const struct shape_methods instruction_methods;

static inline const struct instruction *instruction_of_part(const struct run *run,
                                                            const struct part *part)
{
    return &run->profile->instructions->all.items[part->instructions[0]];
}
