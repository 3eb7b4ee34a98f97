#include "view/explore.h"

#include "base/array.h"
#include "base/index.h"
#include "match/matcher.h"
#include "match/pattern.h"
#include "study/part.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OPENED_ROWS = 2000 };

static double size_of(const struct view *view, const struct row *row, uint32_t column)
{
    if (column == NO_ID)
        return row_cost(view, row);
    return isnan(row->values[column]) ? 0 : fabs(row->values[column]);
}

struct row *explore_hot_path(struct view *view, struct row *from, uint32_t column)
{
    for (struct row *row = from;;) {
        struct rows below = row_children(view, row);
        struct row *largest = NULL;
        for (uint32_t i = 0; i < below.count; i++)
            if (!largest || size_of(view, below.at[i], column) > size_of(view, largest, column))
                largest = below.at[i];
        if (!largest)
            return row->level ? row : NULL;
        double size = size_of(view, largest, column);
        if (row->level && (size == 0 || 2 * size < size_of(view, row, column) ||
                           !study_goes_on(view->study, "following the hot path", -1)))
            return row;
        row = largest;
    }
}

/* Rows still to be looked at: the costliest first, and of equals the one that came first. */
struct waiting {
    double cost;
    size_t arrival;
    struct row *row;
};

struct frontier {
    struct view *view;
    ARRAY(struct waiting) heap;
    size_t arrivals;
};

static bool goes_before(struct waiting a, struct waiting b)
{
    return a.cost != b.cost ? a.cost > b.cost : a.arrival < b.arrival;
}

static void frontier_add(struct frontier *frontier, struct row *row)
{
    struct waiting added = {row_cost(frontier->view, row), frontier->arrivals++, row};
    array_push(&frontier->heap, added);
    struct waiting *heap = frontier->heap.items;
    size_t at = frontier->heap.count - 1;
    for (; at && goes_before(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static void frontier_add_children(struct frontier *frontier, struct row *row)
{
    struct rows below = row_children(frontier->view, row);
    for (uint32_t i = 0; i < below.count; i++)
        frontier_add(frontier, below.at[i]);
}

/* NULL at the end, or when the user has stopped the work. */
static struct row *frontier_take(struct frontier *frontier)
{
    if (!frontier->heap.count || !study_goes_on(frontier->view->study, "opening rows", -1))
        return NULL;
    struct waiting *heap = frontier->heap.items;
    struct row *first = heap[0].row;
    struct waiting moved = array_pop(&frontier->heap);
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < frontier->heap.count; at = child) {
        child += child + 1 < frontier->heap.count && goes_before(heap[child + 1], heap[child]);
        if (!goes_before(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return first;
}

void explore_pick(struct view *view, struct row *from, size_t most, double least_cost)
{
    struct frontier frontier = {.view = view};
    from->picked = true;
    frontier_add_children(&frontier, from);
    for (struct row *row;
         most && (row = frontier_take(&frontier)) && row_cost(view, row) >= least_cost; most--) {
        row->picked = true;
        frontier_add_children(&frontier, row);
    }
    array_free(&frontier.heap);
}

void explore_open(struct view *view, struct row *from, double least_fraction)
{
    struct frontier frontier = {.view = view};
    double least = least_fraction * row_cost(view, from);
    size_t shown = 0;
    frontier_add(&frontier, from);
    for (struct row *row; shown < MOST_OPENED_ROWS && (row = frontier_take(&frontier));) {
        if (row_cost(view, row) < least)
            break;
        struct rows below = row_children(view, row);
        for (uint32_t i = 0; i < below.count; i++)
            row->open |= row == from || row_cost(view, below.at[i]) >= least;
        if (row->open)
            frontier_add_children(&frontier, row);
        shown += row->open && row->level ? below.count : 0;
    }
    array_free(&frontier.heap);
}

bool visit_once(struct visits *visits, const struct view *view, const struct row *row)
{
    size_t run = row_run(row);
    if (!row->level || !view->study->runs[run].shape->is_unfolded ||
        !part_follows_calls(row_part(row)))
        return true;
    uint64_t key = map_key((uint32_t)run, row_part(row)->node);
    if (map_get(&visits->seen, key) != NO_ID)
        return false;
    map_put(&visits->seen, key, 0);
    return true;
}

/* No child costs more than its parent, so the first match to come up is the costliest. */
struct row *explore_costliest(struct view *view, struct row *from, struct matchers *matchers)
{
    struct frontier frontier = {.view = view};
    struct visits visits = {0};
    frontier_add_children(&frontier, from);
    /* Every procedure has a row at the top of these views, with all its cost. */
    bool tops_suffice = !from->level &&
                        (view->layout.kind == VIEW_CALLERS || view->layout.kind == VIEW_CALLEES) &&
                        !view->focus;
    struct row *row;
    while ((row = frontier_take(&frontier)) && !row_matches(matchers, row))
        if (!tops_suffice && row_leads_to_match(view, matchers, row) &&
            visit_once(&visits, view, row))
            frontier_add_children(&frontier, row);
    map_free(&visits.seen);
    array_free(&frontier.heap);
    return row;
}

struct row *explore_costliest_match(struct view *view, struct row *from, const char *pattern,
                                    struct error *error)
{
    struct matchers *matchers = view_matchers(view, pattern);
    struct row *row = explore_costliest(view, from, matchers);
    bool sound = matchers_check(matchers, error);
    matchers_free(matchers);
    return sound ? row : NULL;
}

struct row *explore_same_procedure(struct view *view, const struct row *other)
{
    size_t run = row_run(other);
    struct matchers *matchers = matchers_new(NULL, view->study->run_count);
    for (size_t at = 0; at < matchers->count; at++)
        matchers->of_run[at] = matcher_for_procedure(
            at == run ? row_part(other)->procedure : NO_PROCEDURE, view->study->runs[at].profile);
    struct row *row = explore_costliest(view, &view->root, matchers);
    matchers_free(matchers);
    return row;
}

path_list explore_patterns_to(struct view *view, struct row *row)
{
    path_list patterns = {0};
    for (struct row *from = &view->root; from != row;) {
        /* The deepest row on the way that its name alone finds. */
        for (struct row *step = row;; step = step->parent) {
            char *pattern = pattern_for_name(row_facts(view, step).name);
            if (step->parent == from ||
                explore_costliest_match(view, from, pattern, &(struct error){0}) == step) {
                array_push(&patterns, pattern);
                from = step;
                break;
            }
            free(pattern);
        }
    }
    return patterns;
}
