/* Reads the anchor.xml in a CUBE report, which defines the metrics, call tree and locations. */
#pragma once

#include "base/array.h"
#include "base/bytes.h"
#include "model/profile.h"

/* In these structs, text that the file leaves out is "" unless a default is given. */
struct anchor_metric {
    uint64_t id;
    const char *name, *unit, *description;
    const char *type;      /* "INCLUSIVE", "EXCLUSIVE", or a kind of derived metric */
    const char *data_type; /* such as "DOUBLE" */
    const char *val;       /* the <val> element; "VOID" marks a metric without values */
};

struct call_node {
    uint32_t parent; /* NO_ID for a root */
    uint32_t end;    /* one past its last descendant */
    uint32_t procedure;
    enum kind kind;
    struct place site; /* where the call is made */
};

/* A location is CUBE's term for a thread or a GPU stream. */
struct location {
    uint64_t column;          /* its id, which is its column in each metric's matrix */
    int64_t group_rank, rank; /* usually the MPI rank, and the thread's number in that rank */
    uint32_t group;           /* an index in anchor.groups */
    const char *name, *type;  /* the default type is "thread" */
};

/* A location group is usually a process. `node` is the name of its host. */
struct location_group {
    int64_t rank;
    const char *name, *type, *node; /* the default type is "process" */
};

/* The strings and procedures belong to the profile. */
struct anchor {
    ARRAY(struct anchor_metric) metrics;
    ARRAY(struct call_node) nodes; /* in preorder */
    ARRAY(struct location) locations;
    ARRAY(struct location_group) groups;
};

/* Parses `text`, which may be gzipped, into a zeroed `anchor`. The <attr> elements under <cube>
 * become facts of the profile. `path` is for messages. */
bool anchor_read(struct anchor *anchor, struct profile *profile, struct bytes text,
                 const char *path, struct error *error);
void anchor_free(struct anchor *anchor);
