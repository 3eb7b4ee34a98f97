#include "view/row_path.h"

#include "study/shapes/part.h"

static struct row_step make_step(const struct row *row)
{
    const struct part *part = row_part(row);
    return (struct row_step){row_run(row), part->kind,       part->procedure, part->name,
                             part->place,  part->members[0], row->level,      row->is_folded};
}

row_path row_path_to(const struct row *row)
{
    row_path path = {0};
    array_extend(&path, row ? row->level : 0);
    for (size_t at = path.count; at; row = row->parent)
        path.items[--at] = make_step(row);
    return path;
}

/* Scores how well a row fits a step, with 0 for not at all. Hiding moves call sites and renumbers
 * scopes, so the place and the first member only break ties. */
static int match_score(const struct row_step *step, const struct row *row)
{
    const struct part *part = row->parts[step->run];
    if (!part || part->name != step->name ||
        (part_is_procedure(part) && part->procedure != step->procedure))
        return 0;
    return 1 + 2 * (part->place.file == step->place.file && part->place.line == step->place.line) +
           (part->members[0] == step->first_member);
}

static struct row *find_child(struct view *view, struct row *parent, const struct row_step *step)
{
    struct rows children = row_children(view, parent);
    struct row *best = NULL;
    int best_score = 0;
    for (uint32_t i = 0; i < children.count; i++) {
        int score = match_score(step, children.at[i]);
        if (score > best_score) {
            best = children.at[i];
            best_score = score;
        }
    }
    return best;
}

struct row *row_path_follow(struct view *view, const row_path *path)
{
    struct row *row = &view->root;
    array_each (step, path) {
        struct row *child = find_child(view, row, step);
        row = child ? child : row;
    }
    return row;
}

open_rows open_rows_save(const struct view *view)
{
    open_rows open = {0};
    ARRAY(const struct row *) pending = {0};
    array_push(&pending, &view->root);
    while (pending.count) {
        const struct row *row = array_pop(&pending);
        if (row->level)
            array_push(&open, make_step(row));
        struct rows children = row_known_children(row);
        for (uint32_t i = 0; i < children.count; i++)
            if (children.at[i]->open)
                array_push(&pending, children.at[i]);
    }
    array_free(&pending);
    return open;
}

void open_rows_restore(struct view *view, const open_rows *open)
{
    /* By level in the old view: the new row that corresponds to the latest step at that level. */
    ARRAY(struct row *) path = {0};
    array_push(&path, &view->root);
    array_each (step, open) {
        path.count = step->level;
        struct row *child = find_child(view, array_last(&path), step);
        if (child)
            child->is_folded = step->is_folded;
        /* If the row is now hidden, its children are looked for under its parent. */
        child = child ? child : array_last(&path);
        child->open = true;
        array_push(&path, child);
    }
    array_free(&path);
}
