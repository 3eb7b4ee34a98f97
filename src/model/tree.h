/* The shape of a profile whose stacks were measured: calling contexts in preorder.
 * A scope's position is its slot, and scope 0 is the total. */
#pragma once

#include "base/array.h"
#include "model/code.h"

struct profile;

/* A frame's exclusive cost includes that of its loops and lines. If a frame has lines, they hold
 * all its exclusive cost. A frame without lines gets a row of its own when costs are grouped by
 * line. */
struct scope {
    uint32_t parent;
    enum kind kind;
    uint32_t procedure; /* a frame's procedure; a loop or line has that of its frame */
    name_id name;       /* if 0, tree_append makes it from the procedure or the place */
    struct place place; /* for a frame, where it was called */
    uint32_t end;       /* one past its last descendant; set when the profile is finished */
};

typedef ARRAY(struct scope) scope_list;

/* Adds a scope and returns its position, or 0 if the profile has failed. scope.parent must be the
 * last scope or an ancestor of the last scope. */
uint32_t tree_append(struct profile *profile, struct scope scope);
/* Sets each scope's `end`. */
void tree_finish(struct profile *profile);

/* The nearest frame above a scope, or 0. */
static inline uint32_t tree_caller(const scope_list *tree, uint32_t scope)
{
    do
        scope = tree->items[scope].parent;
    while (scope && !kind_is_frame(tree->items[scope].kind));
    return scope;
}

/* Whether the scope is a line that is not nested in another line. Only those count when costs are
 * grouped by line. */
static inline bool tree_is_outermost_line(const scope_list *tree, uint32_t scope)
{
    const struct scope *line = &tree->items[scope];
    return kind_is_line(line->kind) && !kind_is_line(tree->items[line->parent].kind);
}

/* Whether a frame has any source line with a cost. */
bool tree_frame_has_lines(const struct profile *profile, uint32_t frame);
