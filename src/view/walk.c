#include "view/walk.h"

#include "base/array.h"

struct row *walk_first(struct view *view)
{
    if (view->top->level)
        return view->top;
    struct rows top_rows = row_children(view, view->top);
    return top_rows.count ? top_rows.at[0] : NULL;
}

static struct row *last_shown_in(struct view *view, struct row *row)
{
    for (struct rows children; row->open && (children = row_children(view, row)).count;)
        row = children.at[children.count - 1];
    return row;
}

struct row *walk_last(struct view *view)
{
    return walk_first(view) ? last_shown_in(view, view->top) : NULL;
}

/* Returns the next row that is not inside this one. */
static struct row *next_after_subtree(struct view *view, struct row *row)
{
    for (; row != view->top; row = row->parent) {
        struct rows siblings = row_children(view, row->parent);
        if (row->position + 1 < siblings.count)
            return siblings.at[row->position + 1];
    }
    return NULL;
}

struct row *walk_next(struct view *view, struct row *row)
{
    struct rows children = row->open ? row_children(view, row) : (struct rows){0};
    return children.count ? children.at[0] : next_after_subtree(view, row);
}

struct row *walk_parent(const struct view *view, const struct row *row)
{
    return row != view->top && row->parent->level ? row->parent : NULL;
}

struct row *walk_previous(struct view *view, struct row *row)
{
    if (row == view->top)
        return NULL;
    struct rows siblings = row_children(view, row->parent);
    return row->position ? last_shown_in(view, siblings.at[row->position - 1])
                         : walk_parent(view, row);
}

void row_reveal(struct row *row)
{
    while ((row = row->parent))
        row->open = true;
}

bool row_is_inside(const struct row *row, const struct row *outer)
{
    while (row->level > outer->level)
        row = row->parent;
    return row == outer;
}

void row_close_all(struct row *row)
{
    ARRAY(struct row *) pending = {0};
    array_push(&pending, row);
    while (pending.count) {
        row = array_pop(&pending);
        row->open = !row->level;
        struct rows children = row_known_children(row);
        for (uint32_t i = 0; i < children.count; i++)
            if (children.at[i]->children)
                array_push(&pending, children.at[i]);
            else
                children.at[i]->open = false;
    }
    array_free(&pending);
}
