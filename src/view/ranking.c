#include "view/ranking.h"

#include "base/array.h"

static int by_cost(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(a->id, b->id);
}

void ranking_sort(ranked_list *list)
{
    size_t kept = 0;
    array_each (each, list)
        if (each->cost > 0)
            list->items[kept++] = *each;
    list->count = kept;
    array_sort(list, by_cost);
}

uint32_t ranking_step(const ranked_list *list, uint32_t id, bool to_cheaper)
{
    for (size_t at = 0; at < list->count; at++)
        if (list->items[at].id == id)
            return list->items[(at + (to_cheaper ? 1 : list->count - 1)) % list->count].id;
    return list->count ? list->items->id : id;
}
