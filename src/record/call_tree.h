/* The tree of a job's stacks, with the modules and the sites (code addresses) that they pass
 * through. Each is written to the log when a stack first needs it. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "record/log_writer.h"
#include "record/proc.h"
#include "symbols/address_space.h"

/* An executable or library that is mapped. The fields before `open_was_tried` are the hash key. */
struct code_module {
    uint64_t inode, path; /* the path is a name_id, widened so that the key has no padding */
    bool open_was_tried;
    struct binary *binary; /* or NULL */
    uint32_t number;       /* in the log */
};

/* A code address, or a frame that has only a name. The fields before `rules` are the hash key. */
struct code_site {
    uint64_t address; /* the link-time address, or 0 if the module has no binary */
    uint32_t module;  /* an index into `modules`; NO_ID for a frame that has only a name */
    name_id name;     /* of such a frame; otherwise NO_NAME */
    const struct frame_rules *rules; /* how to unwind from here, or NULL */
    uint32_t number;                 /* in the log, or 0 until a node refers to the site */
};

/* A site as reached through one call path. The fields before `number` are the hash key. */
struct call_node {
    uint32_t parent, site; /* the parent's `number`, and an index into `sites` */
    uint32_t number;       /* in the log */
};

/* The code that one process has mapped. */
struct process_code {
    pid_t pid;
    mapping_list mappings;
    bool maps_are_current; /* if set, /proc/PID/maps is not read again for an unmapped address */
};

/* Set `log` and leave the rest zero. */
struct call_tree {
    struct log_writer *log;
    struct names names;
    ARRAY(struct code_module) modules;
    ARRAY(struct code_site) sites;
    ARRAY(struct call_node) nodes;
    struct index module_index, site_index, node_index;
    wire_buffer new_nodes; /* the nodes that are not yet in the log */
    struct proc_reader reader;
};

void call_tree_free(struct call_tree *tree);

/* Adds a mapping of code. One with inode 0, other than the vdso, counts as generated code. */
void call_tree_add_mapping(struct call_tree *tree, struct process_code *code, uint64_t start,
                           uint64_t end, uint64_t offset, uint64_t inode, const char *path);
/* Adds the executable mappings that /proc/PID/maps lists. */
void call_tree_read_mappings(struct call_tree *tree, struct process_code *code);

/* Finds or adds an address's site, and returns its index; NO_ID if no code is mapped there. */
uint32_t call_tree_site(struct call_tree *tree, struct process_code *code, uint64_t address);

/* Both find or add a node, and return its number in the log. The parent of a root is 0. */
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t site);
uint32_t call_tree_named_child(struct call_tree *tree, uint32_t parent, const char *name);

/* Writes the new nodes to the log. Call it before adding a record that refers to them. */
void call_tree_flush(struct call_tree *tree);
