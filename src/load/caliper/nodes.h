/* A stream's nodes: values of attributes, each below another. Attributes are nodes too. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/input.h"
#include "load/caliper/attribute.h"
#include "load/caliper/record.h"
#include "model/profile.h"

/* Other nodes are given by their position, and are NO_ID if there is none. */
struct cali_node {
    uint32_t parent;
    uint32_t attribute; /* that it is a value of; NO_ID for the built-in ones */
    uint32_t defines;   /* the attribute that it is, or NO_ID */
    name_id value;
    uint32_t nearest[PLACE_PARTS]; /* of itself and its ancestors that plays each part */

    /* What an attribute below it inherits. */
    uint32_t properties;
    name_id alias, unit;
    bool is_numeric;

    bool is_told;  /* as a fact */
    uint32_t path; /* of a region or a call: its place in the tree, once that is made; else 0 */
};

struct cali_nodes {
    struct profile *profile;
    struct input *input;
    ARRAY(struct cali_node) all;
    ARRAY(struct attribute) attributes;
    struct map positions; /* by id */
};

/* With the built-in ones. */
struct cali_nodes cali_nodes_new(struct profile *profile, struct input *input);
void cali_nodes_free(struct cali_nodes *nodes);

/* All fail at the input's line. */
bool cali_nodes_add(struct cali_nodes *nodes, const struct record *record);
struct cali_node *cali_node_with_id(struct cali_nodes *nodes, const char *id);
struct attribute *cali_attribute_with_id(struct cali_nodes *nodes, const char *id);
