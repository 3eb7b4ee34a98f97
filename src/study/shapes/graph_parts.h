/* Lists the rows of a call graph. graph_measure.c computes their costs. */
#pragma once

#include "study/shapes/shape.h"

/* What a member of a part is. */
enum member_kind {
    MEMBER_NODE,
    MEMBER_TOP, /* a node's top slot (node_root_slot): a root, or a node listed under its cycle */
    MEMBER_ARC,
    MEMBER_LINE,
};

extern const struct shape_methods graph_methods;
