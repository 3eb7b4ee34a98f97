/* Lists the rows of a call graph. graph_measure.c computes their costs. */
#pragma once

#include "study/shapes/shape.h"

/* What a member of a part is. */
enum member_kind {
    MEMBER_NODE,
    MEMBER_TOP, /* the top slot of a node: a root, or a member under its cycle */
    MEMBER_ARC,
    MEMBER_LINE,
};

extern const struct shape_methods graph_methods;
