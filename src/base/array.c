#include "base/array.h"

#include "base/memory.h"

#include <string.h>

void *array_grow_storage(void *items, size_t *capacity, size_t min_count, size_t item_size)
{
    size_t doubled = *capacity ? 2 * *capacity : 4;
    *capacity = min_count > doubled ? min_count : doubled;
    return reallocate(items, *capacity, item_size);
}

void *array_extend_storage(void *items, size_t *count, size_t *capacity, size_t min_count,
                           size_t item_size)
{
    if (min_count > *capacity)
        items = array_grow_storage(items, capacity, min_count, item_size);
    memset((char *)items + *count * item_size, 0, (min_count - *count) * item_size);
    *count = min_count;
    return items;
}

void *array_trim_storage(void *items, size_t count, size_t item_size)
{
    return reallocate(items, count, item_size);
}

int ids_ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

int doubles_ascending(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

text_list text_list_copy(const text_list *list)
{
    text_list copy = {0};
    array_each (text, list)
        array_push(&copy, *text);
    return copy;
}

bool text_lists_equal(const text_list *a, const text_list *b)
{
    for (size_t at = 0; a->count == b->count && at < a->count; at++)
        if (strcmp(a->items[at], b->items[at]) != 0)
            return false;
    return a->count == b->count;
}

void string_list_free(string_list *list)
{
    array_each (string, list)
        free(*string);
    array_free(list);
}
