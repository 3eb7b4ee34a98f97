/* A row as one profile sees it: the scopes, nodes or arcs that it stands for.
 * Each shape of profile says how parts open and what they cost; nothing above knows the shape. */
#pragma once

#include "base/array.h"
#include "match/matcher.h"
#include "model/code.h"
#include "study/cost_table.h"

enum view_kind { VIEW_TREE, VIEW_CALLERS, VIEW_CALLEES, VIEW_FLAT, VIEW_KINDS };
enum grouping { BY_PROCEDURE, BY_LINE, BY_FILE, BY_MODULE, GROUPINGS };

struct layout {
    enum view_kind kind;
    enum grouping grouping;
    const char *only_file; /* by line: keep to this file, or NULL */
};

enum role {
    ROLE_CONTEXT,  /* in the tree view */
    ROLE_CALLER,   /* in the callers view */
    ROLE_CALLEE,   /* in the callees view */
    ROLE_FLAT,     /* a procedure over all contexts; opens into its lines */
    ROLE_GROUP,    /* a file, module or cycle; opens into its procedures */
    ROLE_LINE,     /* a line's own cost and, in its inclusive one, the calls it makes */
    ROLE_UNPLACED, /* a procedure's own cost that has no line */
};

struct part {
    const struct part *parent; /* NULL at the top */
    enum role role;
    enum kind kind;
    uint32_t procedure; /* its own, or the one around it; NO_PROCEDURE if there are several */
    name_id name;
    struct place place; /* for a frame: the call's site, if there is just one */
    union {
        uint32_t node;     /* in a graph: the node whose arcs it opens into */
        name_id container; /* a group's file or module, or a line's module */
    };
    uint32_t count;
    const uint32_t *members; /* ascending */
    const uint32_t *notes;   /* one for each member; their meaning is the shape's */
};

/* It owns its parts' members. */
struct part_list {
    ARRAY(struct part) parts;
    uint32_t *pool;
};

/* What a measurement says about its values. */
enum {
    ESTIMATED_CALLS = TAKE_CALLS,
    ESTIMATED_INCLUSIVE = TAKE_INCLUSIVE,
    ESTIMATED_EXCLUSIVE = TAKE_EXCLUSIVE,
    ESTIMATED = TAKE_ALL,
    MERGED = 8, /* they are of several contexts */
};

static inline unsigned estimated_mark(uint32_t column)
{
    return take_of(column);
}

struct shape_methods {
    void (*list_top)(struct run *run, const struct layout *layout, struct part_list *list);
    void (*list_children)(struct run *run, const struct part *part, struct part_list *list);
    /* A caller's or callee's part once more, split by call site. */
    void (*list_sites)(struct run *run, const struct part *part, struct part_list *list);

    /* Cheap guesses from above: opening may still find nothing. */
    bool (*has_children)(struct run *run, const struct part *part);
    bool (*leads_to_match)(struct matcher *matcher, const struct part *part);

    /* Fills a cleared table with stored values. Where `scales_by_parent`, `above` is the parent's
     * table. Returns the marks that apply. */
    unsigned (*measure)(const struct cost_reader *reader, const struct part *part,
                        const double *above, double *table);
    bool scales_by_parent;
};

static inline const struct shape_methods *methods_of(const struct run *run)
{
    return run->methods;
}

static inline enum direction part_direction(const struct part *part)
{
    return part->role == ROLE_CALLER   ? TO_CALLERS
           : part->role == ROLE_CALLEE ? TO_CALLEES
                                       : INTO_CONTEXTS;
}

static inline bool part_is_procedure(const struct part *part)
{
    return kind_is_frame(part->kind) || part->kind == KIND_CYCLE;
}

bool part_matches(struct matcher *matcher, const struct part *part);
void part_list_free(struct part_list *list);
