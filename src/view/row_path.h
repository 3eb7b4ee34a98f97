/* Finds rows again after a view was rebuilt, for example with other frames hidden. */
#pragma once

#include "base/array.h"
#include "view/view.h"

/* What identifies a row among its siblings, without pointing into the view. */
struct row_step {
    size_t run; /* the run whose part gives the next five fields */
    enum kind kind;
    uint32_t procedure;
    name_id name;
    struct place place;
    uint32_t first_member; /* the part's `members[0]`; it only breaks ties */
    uint32_t level;
    bool is_folded;
};

/* The steps from the root to a row. A zeroed path leads to the root. */
typedef ARRAY(struct row_step) row_path;

row_path row_path_to(const struct row *row);
/* Follows the path as far as it can, and skips the steps whose rows no longer exist. */
struct row *row_path_follow(struct view *view, const row_path *path);

/* The open rows whose ancestors are all open, each after its parent. A zeroed list has none. */
typedef ARRAY(struct row_step) open_rows;

open_rows open_rows_save(const struct view *view);
void open_rows_restore(struct view *view, const open_rows *open);
