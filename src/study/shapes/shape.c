#include "study/shapes/shape.h"

#include "study/shapes/activity_parts.h"
#include "study/shapes/graph_parts.h"
#include "study/shapes/instruction_parts.h"
#include "study/shapes/tree_parts.h"

const struct shape_methods *shape_of(const struct profile *profile)
{
    return profile->shape == SHAPE_TREE ? &tree_methods : &graph_methods;
}

const struct shape_methods *methods_for_layout(const struct run *run, const struct layout *layout)
{
    if (layout->kind == VIEW_FLAT && layout->grouping == BY_INSTRUCTION)
        return &instruction_methods;
    return layout->kind == VIEW_FLAT &&
                   (layout->grouping == BY_ACTIVITY || layout->grouping == BY_OWNER)
               ? &activity_methods
               : run->shape;
}

const struct shape_methods *methods_for_part(const struct run *run, const struct part *part)
{
    if (part->type == ROW_INSTRUCTION || part->type == ROW_NO_INSTRUCTION)
        return &instruction_methods;
    return part_is_of_activity(part) ? &activity_methods : run->shape;
}
