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
};

/* The way from the root to a row. A zeroed one leads to the root. */
typedef ARRAY(struct trail_step) trail;

trail trail_to(const struct row *row);
/* As far as it leads; steps whose rows are gone are passed over. */
struct row *trail_follow(struct view *view, const trail *way);

/* Opens in one view the rows that are open in another. */
void trail_copy_folds(const struct view *from, struct view *to);
