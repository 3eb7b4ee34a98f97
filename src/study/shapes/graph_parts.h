/* Lists the rows of a call graph. graph_measure.c computes their costs. */
#pragma once

#include "study/shapes/shape.h"

/* What a member of a part is. */
enum member_kind {
    MEMBER_NODE,
    MEMBER_ROOT_SLOT, /* a root or a cycle's member, whose cost is in node_root_slot */
    MEMBER_ARC,
    MEMBER_LINE,
};

extern const struct shape_methods graph_methods;
