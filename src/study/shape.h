/* All that differs between a measured tree and a call graph. Nothing above asks which it has. */
#pragma once

#include "study/part.h"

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

    /* `hidden` is by procedure. The result leans on the origin. NULL on failure. */
    struct profile *(*hide)(const struct profile *origin, const bool *hidden,
                            const struct progress *progress, struct error *error);

    bool (*counts_calls)(const struct profile *profile);
    size_t (*count_pieces)(const struct profile *profile);
    const char *pieces; /* what those are */

    /* Its contexts are not measured but unfolded from arcs: a row holds a share of its parent, may
     * be an estimate, and one node can have exponentially many rows. */
    bool is_unfolded;
};

const struct shape_methods *shape_of(const struct profile *profile);
