#include "model/tree.h"

#include "model/profile.h"
#include "model/values.h"

uint32_t tree_append(struct profile *profile, struct scope scope)
{
    scope_list *tree = &profile->tree;
    if (!profile_has_room(profile, tree->count))
        return 0;
    if (!kind_is_frame(scope.kind))
        scope.procedure = tree->items[scope.parent].procedure;
    if (!scope.name)
        scope.name = kind_is_frame(scope.kind)
                         ? profile->procedures.items[scope.procedure].name
                         : profile_place_name(profile, scope.kind, scope.place);
    array_push(tree, scope);
    return (uint32_t)tree->count - 1;
}

void tree_finish(struct profile *profile)
{
    struct scope *scopes = profile->tree.items;
    for (uint32_t at = (uint32_t)profile->tree.count; at--;) {
        if (scopes[at].end <= at)
            scopes[at].end = at + 1;
        struct scope *parent = &scopes[scopes[at].parent];
        if (parent->end < scopes[at].end)
            parent->end = scopes[at].end;
    }
}

bool tree_frame_has_lines(const struct profile *profile, uint32_t frame)
{
    const struct scope *scopes = profile->tree.items;
    for (uint32_t at = frame + 1; at < scopes[frame].end;) {
        if (kind_is_line(scopes[at].kind) && values_has(&profile->values, at))
            return true;
        at = kind_is_frame(scopes[at].kind) ? scopes[at].end : at + 1;
    }
    return false;
}
