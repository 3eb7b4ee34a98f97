/* The views of a measured tree. */
#pragma once

#include "model/tree.h"
#include "study/shapes/shape.h"

extern const struct shape_methods tree_methods;

/* For a row of the callers view, finds the row's procedure on the stack of one member, and returns
 * that frame. `position` is an index into the part's members. */
static inline uint32_t tree_frame_of_caller(const scope_list *tree, const struct part *part,
                                            uint32_t position)
{
    return part->parent ? tree_caller(tree, part->called_frames[position])
                        : part->members[position];
}
