#include "view/frontier.h"

#include "base/index.h"
#include "base/progress.h"
#include "study/study.h"

#include <stdint.h>

enum { MAX_LOOK_AHEAD_ROWS = 20000 };

struct frontier frontier_by_cost(struct view *view)
{
    return (struct frontier){view, .weigh = row_cost};
}

struct frontier frontier_by_weight(struct view *view)
{
    return (struct frontier){view, row_weight, .look_ahead_budget = MAX_LOOK_AHEAD_ROWS};
}

void frontier_free(struct frontier *frontier)
{
    array_free(&frontier->heap);
    map_free(&frontier->expanded);
}

static bool has_priority(struct frontier_entry a, struct frontier_entry b)
{
    return a.weight != b.weight ? a.weight > b.weight
           : a.cost != b.cost   ? a.cost > b.cost
                                : a.arrival < b.arrival;
}

static void push(struct frontier *frontier, struct row *row, double weight, bool is_for_children)
{
    struct frontier_entry added = {weight, row_cost(frontier->view, row), frontier->arrivals++, row,
                                   is_for_children};
    array_push(&frontier->heap, added);
    struct frontier_entry *heap = frontier->heap.items;
    size_t at = frontier->heap.count - 1;
    for (; at && has_priority(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static struct frontier_entry pop(struct frontier *frontier)
{
    struct frontier_entry *heap = frontier->heap.items;
    struct frontier_entry first = heap[0];
    struct frontier_entry moved = array_pop(&frontier->heap);
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < frontier->heap.count; at = child) {
        child += child + 1 < frontier->heap.count && has_priority(heap[child + 1], heap[child]);
        if (!has_priority(heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return first;
}

void frontier_add_children(struct frontier *frontier, struct row *row)
{
    if (map_get(&frontier->expanded, (uintptr_t)row) != NO_ID)
        return;
    map_put(&frontier->expanded, (uintptr_t)row, 0);
    struct rows children = row_children(frontier->view, row);
    struct progress_meter meter = study_meter(frontier->view->study, "opening rows");
    for (uint32_t i = 0; i < children.count && meter_step(&meter, 1); i++) {
        double weight = frontier->weigh(frontier->view, children.at[i]);
        push(frontier, children.at[i], weight, false);
        if (frontier->look_ahead_budget &&
            row_weight_bound(frontier->view, children.at[i]) > weight)
            push(frontier, children.at[i], row_weight_bound(frontier->view, children.at[i]), true);
    }
}

struct row *frontier_pop(struct frontier *frontier)
{
    while (frontier->heap.count && progress_report(frontier->view->study->progress, "opening rows",
                                                   -1, &frontier->view->study->error)) {
        struct frontier_entry next = pop(frontier);
        if (!next.is_for_children)
            return next.row;
        if (frontier->look_ahead_budget) {
            frontier->look_ahead_budget--;
            frontier_add_children(frontier, next.row);
        }
    }
    return NULL;
}
