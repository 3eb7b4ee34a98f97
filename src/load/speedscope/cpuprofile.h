/* V8's .cpuprofile: a calling-context tree, and the node of each sample. */
#pragma once

#include "base/array.h"
#include "load/speedscope/builder.h"

struct cpuprofile_node {
    double id;
    struct procedure procedure;
    uint32_t parent;  /* by position, or NO_ID */
    uint32_t in_tree; /* the merger's node, or NO_ID */
};

struct cpuprofile_link {
    double parent, child;
};

/* A zeroed one is empty. Times are microseconds. */
struct cpuprofile {
    ARRAY(struct cpuprofile_node) nodes;
    bool has_all_nodes;
    ARRAY(struct cpuprofile_link) links;
    number_list samples, deltas;
    double start;
    struct map by_id;
};

/* Reads the value of the file's current member, if its key is one of this format's. */
bool cpuprofile_read_member(struct cpuprofile *file, struct stack_builder *builder);
/* For a file that is cut short: keeps the samples that have a time, and returns whether any do. */
bool cpuprofile_salvage(struct cpuprofile *file);
void cpuprofile_build(struct cpuprofile *file, struct stack_builder *builder);
void cpuprofile_free(struct cpuprofile *file);
