/* Finds where in the tree a record's costs belong. */
#pragma once

#include "load/caliper/nodes.h"
#include "model/merger.h"

/* Where a record belongs, according to the nodes that it refers to and the values that it holds. */
struct context {
    /* The innermost node of each chain of nested regions, and of each sampled stack. */
    id_list regions, calls;
    const char *values[PLACE_ROLE_COUNT]; /* by role; NULL if the record has none */
};

void context_clear(struct context *context);
void context_add_node(struct context *context, const struct cali_nodes *nodes,
                      const struct cali_node *node);
void context_free(struct context *context);

/* Set `merger` and leave the rest zero. */
struct paths {
    struct merger *merger;
    id_list pending;       /* the nodes of a chain that are still to be entered, innermost first */
    size_t steps, records; /* nodes and records entered so far, for profile_check_expansion */
};

/* Returns the merger's node for the record's innermost frame, and creates the path if necessary. */
uint32_t paths_enter(struct paths *paths, struct cali_nodes *nodes, const struct context *context);
/* Returns the node of the sampled line in that frame, or the frame itself if there is no line. */
uint32_t paths_enter_line(struct paths *paths, uint32_t frame, const struct context *context);
