#include "load/tau/tau_scopes.h"

/* Adds a node for the path's last step under `parent`, and returns it. [CONTEXT], [SUMMARY] and an
 * untagged step after a tagged one are no frames, so they share their parent's node. */
static uint32_t add_scope_for_path(struct tau_scopes *scopes, uint32_t path,
                                   struct tau_scope parent)
{
    struct tau_step step = tau_last_step(scopes->paths, path);
    bool is_timer = tau_path_at(scopes->paths, path).timer_prefix == path;
    struct tau_scope scope = parent;
    scope.is_known = true;
    if (step.procedure && (is_timer || step.tag)) {
        scope.node = merger_intern_child(
            &scopes->merger,
            (struct scope){parent.node, KIND_PROCEDURE, step.procedure, .place = parent.call_site});
        scope.call_site = step.tag == TAG_UNWIND ? step.place : (struct place){0};
    }
    array_extend(&scopes->by_path, (size_t)path + 1);
    scopes->by_path.items[path] = scope;
    return scope.node;
}

uint32_t tau_scope_attach(struct tau_scopes *scopes, uint32_t path, uint32_t parent_node)
{
    return add_scope_for_path(scopes, path, (struct tau_scope){.node = parent_node});
}

uint32_t tau_scope_for_path(struct tau_scopes *scopes, uint32_t path)
{
    array_extend(&scopes->by_path, (size_t)path + 1);
    for (uint32_t at = path; at && !scopes->by_path.items[at].is_known;
         at = tau_path_at(scopes->paths, at).parent)
        array_push(&scopes->pending, at);
    while (scopes->pending.count) {
        uint32_t at = array_pop(&scopes->pending);
        add_scope_for_path(scopes, at,
                           scopes->by_path.items[tau_path_at(scopes->paths, at).parent]);
    }
    return scopes->by_path.items[path].node;
}

void tau_scopes_free(struct tau_scopes *scopes)
{
    merger_free(&scopes->merger);
    array_free(&scopes->by_path);
    array_free(&scopes->pending);
}
