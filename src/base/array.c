#include "base/array.h"

#include "base/memory.h"

#include <string.h>

void *array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t doubled = *capacity ? 2 * *capacity : 4;
    *capacity = wanted > doubled ? wanted : doubled;
    return reallocate(items, *capacity, item_size);
}

void *array_extended(void *items, size_t *count, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted > *capacity)
        items = array_grown(items, capacity, wanted, item_size);
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return items;
}
