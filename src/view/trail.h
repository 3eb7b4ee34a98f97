/* Finds rows again in a view that was made anew, with other frames hidden or another thread. */
#pragma once

#include "view/view.h"

struct trail_step {
    size_t run;
    enum kind kind;
    uint32_t procedure;
    name_id name;
    struct place place;
    uint32_t first_member;
    uint32_t level;
};

/* The way from the root to a row. A zeroed one leads to the root. */
typedef ARRAY(struct trail_step) trail;

trail trail_to(const struct row *row);
/* As far as it leads; steps whose rows are gone are passed over. */
struct row *trail_follow(struct view *view, const trail *way);

/* The rows that are open, each after its parent. A zeroed list has none. */
typedef ARRAY(struct trail_step) folds;

folds folds_of(const struct view *view);
void folds_open(struct view *view, const folds *open);
