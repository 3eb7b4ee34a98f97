#include "symbols/address_space.h"

#include <string.h>

/* The position of the first mapping that ends after an address. */
static size_t first_ending_after(const mapping_list *space, uint64_t address)
{
    size_t at = 0;
    for (size_t count = space->count; count; count /= 2)
        at += space->items[at + count / 2].end <= address ? (count + 1) / 2 : 0;
    return at;
}

void address_space_map(mapping_list *space, struct mapping added)
{
    size_t first = first_ending_after(space, added.start);
    size_t end = first;
    while (end < space->count && space->items[end].start < added.end)
        end++;
    struct mapping pieces[3];
    size_t count = 0;
    if (first < end && space->items[first].start < added.start) {
        pieces[count] = space->items[first];
        pieces[count++].end = added.start;
    }
    pieces[count++] = added;
    if (first < end && space->items[end - 1].end > added.end) {
        pieces[count] = space->items[end - 1];
        pieces[count++].start = added.end;
    }
    array_reserve(space, space->count + count);
    memmove(space->items + first + count, space->items + end, (space->count - end) * sizeof added);
    memcpy(space->items + first, pieces, count * sizeof added);
    space->count = space->count + count - (end - first);
}

const struct mapping *address_space_find(const mapping_list *space, uint64_t address)
{
    size_t at = first_ending_after(space, address);
    return at < space->count && address >= space->items[at].start ? &space->items[at] : NULL;
}
