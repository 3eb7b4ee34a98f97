
#include "study/shape.h"

#include "study/graph_parts.h"
#include "study/tree_parts.h"

const struct shape_methods *shape_of(const struct profile *profile)
{
    return profile->shape == SHAPE_TREE ? &tree_methods : &graph_methods;
}
