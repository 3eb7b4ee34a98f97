/* V8's .cpuprofile: a calling-context tree, and the node of each sample. */
#pragma once

#include "base/array.h"
#include "load/speedscope/builder.h"

struct cpuprofile_node {
    double id; /* as in the file */
    struct procedure procedure;
    uint32_t parent;      /* an index in `nodes`, or NO_ID */
    uint32_t merger_node; /* NO_ID until the merger has it */
};

struct cpuprofile_link {
    double parent, child; /* ids in the file */
};

/* A zeroed struct is empty. Times are microseconds. */
struct cpuprofile {
    ARRAY(struct cpuprofile_node) nodes;
    bool has_all_nodes; /* the list of nodes was read to its end */
    ARRAY(struct cpuprofile_link) links;
    number_list samples, deltas; /* by sample: its node's id, and the time since the previous one */
    double start;                /* the time from which the first delta counts */
    struct map by_id;            /* from a node's id to its index in `nodes` */
};

/* Reads the value of the current JSON key. Returns false if this format has no such key. */
bool cpuprofile_read_member(struct cpuprofile *file, struct stack_builder *builder);
/* Keeps those samples of a truncated file that have a time. Returns whether any can be shown. */
bool cpuprofile_salvage(struct cpuprofile *file);
/* Adds the file's nodes and samples to the builder, as one thread. */
void cpuprofile_build(struct cpuprofile *file, struct stack_builder *builder);
void cpuprofile_free(struct cpuprofile *file);
