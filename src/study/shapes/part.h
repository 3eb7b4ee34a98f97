/* A row of a view has one *part* for each run. A part lists the scopes, nodes or arcs of that run's
 * profile that the row adds up, which are its *members*. How a part opens and what it costs depends
 * on the profile's shape; see shape.h. */
#pragma once

#include "base/array.h"
#include "match/matcher.h"
#include "model/code.h"
#include "study/shapes/cost_table.h"

enum view_kind { VIEW_TREE, VIEW_CALLERS, VIEW_CALLEES, VIEW_FLAT, VIEW_KIND_COUNT };
enum grouping {
    BY_PROCEDURE,
    BY_LINE,
    BY_FILE,
    BY_MODULE,
    BY_ACTIVITY,
    BY_INSTRUCTION,
    BY_OWNER, /* by activity, and then by the user's procedure that caused it */
    GROUPING_COUNT
};

/* Which rows a view lists. `grouping` applies only to the flat view. */
struct layout {
    enum view_kind kind;
    enum grouping grouping;
    const char *only_file; /* by line: list only this file; NULL for all */
    /* By instruction: if `only_run` is set, list only the machine code of `only_procedure` in that
     * run. */
    const struct run *only_run;
    uint32_t only_procedure;
};

enum row_type {
    ROW_CONTEXT, /* in the tree view */
    ROW_CALLER,  /* in the callers view */
    ROW_CALLEE,  /* in the callees view */
    ROW_FLAT,    /* a procedure over all contexts; opens into its lines */
    ROW_GROUP,   /* a file, module or cycle; opens into its procedures */
    ROW_LINE,    /* a source line; its inclusive cost includes the calls that it makes */
    ROW_NO_LINE, /* a procedure's own cost that has no line */
    ROW_INSTRUCTION,
    ROW_NO_INSTRUCTION,    /* a procedure's own cost that has no instruction */
    ROW_ACTIVITY,          /* its members are ledger entries; opens into its procedures */
    ROW_IN_ACTIVITY,       /* a procedure's cost within a ROW_ACTIVITY or a ROW_OWNER */
    ROW_ACTIVITY_BY_OWNER, /* an activity that opens into the user's procedures that caused it */
    ROW_OWNER, /* a child of ROW_ACTIVITY_BY_OWNER; opens into the library routines it calls */
};

struct part {
    const struct part *parent; /* NULL at the top */
    enum row_type type;
    enum kind kind;
    uint32_t procedure; /* the row's own or the enclosing one; NO_PROCEDURE if there are several */
    name_id name;
    struct place place; /* where it is; for a frame, the call's site if there is just one */
    union {
        uint32_t node; /* in a graph: the node whose arcs it opens into */
        uint32_t activity;
        name_id container; /* a group's file or module, or the module of a line or instruction */
    };
    uint32_t count; /* of members */
    /* In a tree, the members are ascending, which is preorder. In a graph, they keep the order in
     * which they were added. The nodes of a file or module are then ascending, but a source line's
     * members are a mix of lines and arcs; see `member_kinds`. */
    const uint32_t *members;
    union {                           /* one for each member */
        const uint32_t *tags;         /* the general name of the arrays below */
        const uint32_t *instructions; /* in a row of an instruction: its number, for every member */
        const uint32_t *called_frames;      /* in a tree's callers view: the callee's frame */
        const uint32_t *charged_procedures; /* in an activity: the child row's procedure */
        const uint32_t *member_kinds;       /* in a graph: enum member_kind */
    };
};

/* `pool` holds the members and tags of all the parts. */
struct part_list {
    ARRAY(struct part) parts;
    uint32_t *pool;
};

/* The marks that shape_methods.measure returns with a row's values. */
enum {
    ESTIMATED_CALLS = READ_CALLS,
    ESTIMATED_INCLUSIVE = READ_INCLUSIVE,
    ESTIMATED_EXCLUSIVE = READ_EXCLUSIVE,
    ESTIMATED = READ_ALL_COLUMNS,
    MERGED = 8, /* the values add up several contexts */
};

static inline unsigned estimated_mark(uint32_t column)
{
    return column_read_bit(column);
}

/* Whether the part is a row of the tree, callers or callees view, whose children follow calls. */
static inline bool part_follows_calls(const struct part *part)
{
    return part->type == ROW_CONTEXT || part->type == ROW_CALLER || part->type == ROW_CALLEE;
}

/* Whether the part's members are ledger entries (struct charge). */
static inline bool part_is_of_activity(const struct part *part)
{
    return part->type == ROW_ACTIVITY || part->type == ROW_IN_ACTIVITY ||
           part->type == ROW_ACTIVITY_BY_OWNER || part->type == ROW_OWNER;
}

/* Whether a row of this type can have a count of calls. */
static inline bool part_counts_calls(const struct part *part)
{
    return part_follows_calls(part) || part->type == ROW_FLAT;
}

/* Whether the part is a line or an instruction of the flat view. Such a row names its procedure
 * too. */
static inline bool part_is_inside_procedure(const struct part *part)
{
    return part->type == ROW_LINE || part->type == ROW_INSTRUCTION;
}

static inline enum direction part_direction(const struct part *part)
{
    return part->type == ROW_CALLER   ? TO_CALLERS
           : part->type == ROW_CALLEE ? TO_CALLEES
                                      : INTO_CONTEXTS;
}

/* A cycle counts as a procedure, since it has a procedure's number and name. */
static inline bool part_is_procedure(const struct part *part)
{
    return kind_is_frame(part->kind) || part->kind == KIND_CYCLE;
}

/* Whether the row itself matches, whatever lies below it. */
bool part_matches(struct matcher *matcher, const struct part *part);
void part_list_free(struct part_list *list);
