/* The tree of scopes that TAU's paths stand for. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_paths.h"
#include "model/merger.h"

/* The place of one path in the tree. */
struct tau_scope {
    bool is_known;          /* the other fields have been set */
    uint32_t node;          /* its index in the merger */
    struct place call_site; /* where it calls the next frame; only [UNWIND] steps have one */
};

/* Set `paths` and `merger.profile`, and leave the rest zero. */
struct tau_scopes {
    const struct tau_paths *paths;
    struct merger merger;
    ARRAY(struct tau_scope) by_path;
    id_list pending; /* scratch space for the ancestors that still need a node */
};

/* Returns a path's node, and creates it and its ancestors if necessary. */
uint32_t tau_scope_for_path(struct tau_scopes *scopes, uint32_t path);

/* Puts a path's last step, a timer, directly under a node, and ignores the other steps. Returns the
 * timer's node. */
uint32_t tau_scope_attach(struct tau_scopes *scopes, uint32_t path, uint32_t parent_node);

void tau_scopes_free(struct tau_scopes *scopes);
