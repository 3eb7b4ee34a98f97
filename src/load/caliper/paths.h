/* Where in the tree a record's costs belong. */
#pragma once

#include "load/caliper/nodes.h"
#include "model/merger.h"

/* What a record's nodes and immediate values say about its place. */
struct context {
    id_list regions, calls;         /* the innermost node of each chain */
    const char *parts[PLACE_PARTS]; /* NULL where it has none */
};

void context_clear(struct context *context);
void context_add_node(struct context *context, const struct cali_nodes *nodes,
                      const struct cali_node *node);
void context_free(struct context *context);

/* Set `merger` and leave the rest zero. */
struct paths {
    struct merger *merger;
    id_list pending;
    size_t steps, records; /* so far */
};

/* The merger's node for the record's innermost frame. */
uint32_t paths_enter(struct paths *paths, struct cali_nodes *nodes, const struct context *context);
/* The line of that frame which was sampled, or else the frame. */
uint32_t paths_enter_line(struct paths *paths, uint32_t frame, const struct context *context);
