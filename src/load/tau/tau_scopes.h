/* The tree of scopes that TAU's paths stand for. */
#pragma once

#include "base/array.h"
#include "load/tau/tau_paths.h"
#include "model/merger.h"

struct tau_scope {
    bool known;
    uint32_t node;     /* of the merger */
    struct place site; /* where it calls the next frame */
};

/* Set `paths` and `merger.profile`, and leave the rest zero. */
struct tau_scopes {
    const struct tau_paths *paths;
    struct merger merger;
    ARRAY(struct tau_scope) by_path;
    id_list pending;
};

/* A path's node, made with those above it if need be. */
uint32_t tau_scope_of(struct tau_scopes *scopes, uint32_t path);

/* Hangs a path's last timer below a node, wherever its other steps would lead. */
uint32_t tau_scope_put(struct tau_scopes *scopes, uint32_t path, uint32_t parent_node);

void tau_scopes_free(struct tau_scopes *scopes);
