#include "symbols/symbols.h"

#include <string.h>

void symbols_free(struct symbols *symbols)
{
    array_free(&symbols->code);
    array_free(&symbols->addresses);
    array_free(&symbols->first_in_bucket);
    names_free(&symbols->names);
}

static uint64_t bucket_of(const struct symbols *symbols, uint64_t address)
{
    return (address - symbols->code.items->start) >> symbols->bucket_bits;
}

/* Divides the addresses into equal buckets of about one symbol each, so that a lookup touches two
 * cache lines instead of a binary search's dozen. */
void symbols_index(struct symbols *symbols)
{
    size_t count = symbols->code.count;
    while (count && bucket_of(symbols, array_last(&symbols->code).start) > 2 * count)
        symbols->bucket_bits++;
    for (uint32_t position = 0; position < count; position++)
        while (symbols->first_in_bucket.count <=
               bucket_of(symbols, symbols->code.items[position].start))
            array_push(&symbols->first_in_bucket, position);
    array_push(&symbols->first_in_bucket, (uint32_t)count);
}

size_t symbols_first_after(const struct symbols *symbols, uint64_t address)
{
    if (!symbols->code.count || address < symbols->code.items->start)
        return 0;
    if (address >= array_last(&symbols->code).start)
        return symbols->code.count;
    const uint32_t *bounds = &symbols->first_in_bucket.items[bucket_of(symbols, address)];
    size_t first = bounds[0];
    for (size_t count = bounds[1] - first; count; count /= 2)
        first += symbols->code.items[first + count / 2].start <= address ? (count + 1) / 2 : 0;
    return first;
}

const struct symbol *symbols_at_or_below(const struct symbols *symbols, uint64_t address)
{
    size_t after = symbols_first_after(symbols, address);
    return after ? &symbols->code.items[after - 1] : NULL;
}

const struct symbol *symbols_at(const struct symbols *symbols, uint64_t address)
{
    const struct symbol *symbol = symbols_at_or_below(symbols, address);
    return symbol && address < symbol->end ? symbol : NULL;
}

uint64_t symbols_address_of(const struct symbols *symbols, const char *name)
{
    name_id id = names_find(&symbols->names, name, strlen(name));
    return id && id < symbols->addresses.count ? symbols->addresses.items[id] : NO_ADDRESS;
}
