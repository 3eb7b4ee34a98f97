/* All that differs between a measured tree and a call graph. Nothing above asks which it has. */
#pragma once

#include "base/array.h"
#include "classify/classifier.h"
#include "study/shapes/part.h"

/* The cost that lies in or below a pattern's matches, each cost counted once. */
struct matched_cost {
    double cost;
    bool estimated;
    bool own_only; /* the matches may lie inside each other, so only their own costs are added */
};

struct match_query {
    const struct run *run;
    struct matcher *matcher;
    uint32_t column;
    const struct part *within; /* a context, or NULL for all; never set in an unfolded graph */
    bool frames_only;          /* loops and lines have no rows */
};

struct reduction_plan {
    const bool *hidden, *collapsed; /* by procedure */
    struct classifier *own_code;    /* to leave the user's code alone, or NULL */
    const struct progress *progress;
};

/* A line or a loop. */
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
    /* A caller's or callee's part once more, split by call site. */
    void (*list_sites)(struct run *run, const struct part *part, struct part_list *list);

    /* Cheap guesses from above: opening may still find nothing. */
    bool (*has_children)(struct run *run, const struct part *part);
    bool (*leads_to_match)(struct matcher *matcher, const struct part *part);

    /* The matches strictly inside a context, or in all for NULL. Not for an unfolded graph. */
    uint32_t (*count_inside)(struct matcher *matcher, const struct part *context);
    struct matched_cost (*cost_of_matches)(const struct match_query *query);

    /* Fills a cleared table with stored values. Where `is_unfolded`, `above` is the parent's
     * table. Returns the marks that apply. */
    unsigned (*measure)(const struct cost_reader *reader, const struct part *part,
                        const double *above, double *table);

    /* The result leans on the origin. NULL on failure, or if nothing would go. */
    struct profile *(*reduce)(const struct profile *origin, const struct reduction_plan *plan,
                              struct error *error);

    /* Fills the charges. A graph shares its nodes out by the ledger's metric. */
    void (*list_charges)(struct ledger *ledger);

    /* Adds those of a procedure, in all its contexts. */
    void (*list_places)(const struct profile *profile, uint32_t procedure, placed_slots *places);

    bool (*counts_calls)(const struct profile *profile);
    size_t (*count_pieces)(const struct profile *profile);
    const char *pieces; /* what those are */

    /* Its contexts are not measured but unfolded from arcs: a row holds a share of its parent, may
     * be an estimate, and one node can have exponentially many rows. */
    bool is_unfolded;
};

const struct shape_methods *shape_of(const struct profile *profile);

/* Those of the run's shape, but for rows by activity or instruction, which are alike in both. */
const struct shape_methods *methods_for_layout(const struct run *run, const struct layout *layout);
const struct shape_methods *methods_for_part(const struct run *run, const struct part *part);
