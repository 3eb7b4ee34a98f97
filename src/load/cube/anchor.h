/* A report's anchor.xml: what its metrics, call nodes and locations are. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "model/profile.h"

/* Text that the file leaves out is "". */
struct anchor_metric {
    uint64_t id;
    const char *name, *unit, *description;
    const char *type, *data_type, *mark;
};

struct call_node {
    uint32_t parent; /* NO_ID for a root */
    uint32_t end;    /* one past its last descendant */
    uint32_t procedure;
    enum kind kind;
    struct place site;
};

struct location {
    uint64_t column;
    int64_t group_rank, rank;
    uint32_t group;
    const char *name, *type;
};

struct location_group {
    int64_t rank;
    const char *name, *type, *node;
};

/* The strings and procedures belong to the profile. */
struct anchor {
    ARRAY(struct anchor_metric) metrics;
    ARRAY(struct call_node) nodes; /* in preorder */
    ARRAY(struct location) locations;
    ARRAY(struct location_group) groups;
};

/* The text may be gzipped. Its <attr> elements become facts. `path` is for messages. */
bool anchor_read(struct anchor *anchor, struct profile *profile, struct bytes text,
                 const char *path, struct error *error);
void anchor_free(struct anchor *anchor);
