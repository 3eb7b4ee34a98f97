/* The nodes of a .cali file form a tree, in which each node is a value of an attribute. Attributes
 * are defined by nodes too. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/input.h"
#include "load/caliper/attribute.h"
#include "load/caliper/record.h"
#include "model/profile.h"

/* A node is referred to by its index in cali_nodes.all, and an attribute by its index in
 * cali_nodes.attributes. NO_ID means none. */
struct cali_node {
    uint32_t parent;
    uint32_t attribute; /* the attribute that this node is a value of; NO_ID if built in */
    uint32_t defines;   /* the attribute that this node defines, or NO_ID */
    name_id value;
    /* By role: this node or its nearest ancestor with that role. */
    uint32_t nearest[PLACE_ROLE_COUNT];

    /* An attribute that is defined below this node inherits the next four fields. */
    uint32_t properties;
    name_id alias, unit;
    bool is_numeric;

    bool is_reported;     /* it has been read as a global, a value that describes the run */
    uint32_t merger_node; /* caches the merger's node for a region or a call; or 0 */
};

struct cali_nodes {
    struct profile *profile;
    struct input *input;
    ARRAY(struct cali_node) all;
    ARRAY(struct attribute) attributes;
    struct map index_by_id; /* maps a node's id in the file to its index in `all` */
};

/* Returns a table that holds only Caliper's built-in nodes. */
struct cali_nodes cali_nodes_new(struct profile *profile, struct input *input);
void cali_nodes_free(struct cali_nodes *nodes);

/* On failure, these report an error at the input's current line. */
bool cali_nodes_add(struct cali_nodes *nodes, const struct record *record);
struct cali_node *cali_find_node(struct cali_nodes *nodes, const char *id);
struct attribute *cali_find_attribute(struct cali_nodes *nodes, const char *id);
