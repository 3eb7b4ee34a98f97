/* All that differs between the views of a measured tree and those of a call graph. Code outside
 * this folder calls these methods, and asks `is_unfolded` where estimates matter. */
#pragma once

#include "base/array.h"
#include "classify/classifier.h"
#include "study/shapes/part.h"

/* The cost in or below a pattern's matches, each cost counted once. */
struct matched_cost {
    double cost;
    bool estimated;
    bool own_only; /* the matches may be nested, so only their exclusive costs are added */
};

struct match_query {
    const struct run *run;
    struct matcher *matcher;
    uint32_t column; /* the cost to add up, as a column of the run's profile */
    /* The row of the tree view to search in, or NULL for the whole run. Always NULL for a call
     * graph. */
    const struct part *within;
    bool frames_only; /* the view shows no loops and lines, so they cannot match */
};

struct reduction_plan {
    const bool *hidden, *collapsed; /* by procedure */
    struct classifier *own_code;    /* for --own-code, or NULL */
    const struct progress *progress;
};

/* The slot of a line or a loop, with its place in the source. */
struct placed_slot {
    uint32_t slot;
    enum kind kind;
    struct place place;
};

typedef ARRAY(struct placed_slot) placed_slots;

struct ledger;

struct shape_methods {
    void (*list_top)(struct run *run, const struct layout *layout, struct part_list *list);
    void (*list_children)(struct run *run, const struct part *part, struct part_list *list);
    /* Splits a caller's or callee's part into one part for each call site. */
    void (*list_sites)(struct run *run, const struct part *part, struct part_list *list);

    /* Whether the part has children, and whether a match lies below it. Both are cheap guesses,
     * which may say yes although opening the part finds nothing. */
    bool (*has_children)(struct run *run, const struct part *part);
    bool (*leads_to_match)(struct matcher *matcher, const struct part *part);

    /* Counts the matches below a row of the tree, or in the whole tree if `context` is NULL. This
     * method is NULL if `is_unfolded`. */
    uint32_t (*count_inside)(struct matcher *matcher, const struct part *context);
    struct matched_cost (*cost_of_matches)(const struct match_query *query);

    /* Fills a cleared table with the part's stored values. Only a call graph uses `parent_table`,
     * the table of the parent row. Returns the ESTIMATED and MERGED marks that apply. */
    unsigned (*measure)(const struct cost_reader *reader, const struct part *part,
                        const double *parent_table, double *table);

    /* Hides and collapses frames. The result points into `origin`, which must outlive it. Returns
     * NULL on failure, or if nothing would change. */
    struct profile *(*reduce)(const struct profile *origin, const struct reduction_plan *plan,
                              struct error *error);

    /* Fills the ledger's charges. In a graph, a node's cost is divided among its callers in
     * proportion to the ledger's metric. */
    void (*list_charges)(struct ledger *ledger);

    /* Appends the lines and loops of a procedure, in all its contexts. */
    void (*list_places)(const struct profile *profile, uint32_t procedure, placed_slots *places);

    /* Whether the profile has call counts. A graph is assumed to have them if it has arcs. */
    bool (*counts_calls)(const struct profile *profile);
    size_t (*count_elements)(const struct profile *profile);
    const char *element_name; /* what count_elements counts: "scopes" or "arcs" */

    /* True for a call graph, whose calling contexts are not measured but unfolded from arcs. A row
     * then holds a share of its parent and may be an estimate, and one node can have exponentially
     * many rows. */
    bool is_unfolded;
};

const struct shape_methods *shape_of(const struct profile *profile);

/* Both return the methods of the run's shape, except for rows by activity or instruction, whose
 * methods serve both shapes. */
const struct shape_methods *methods_for_layout(const struct run *run, const struct layout *layout);
const struct shape_methods *methods_for_part(const struct run *run, const struct part *part);
