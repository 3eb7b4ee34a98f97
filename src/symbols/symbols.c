#include "symbols/symbols.h"

void symbols_free(struct symbols *symbols)
{
    array_free(&symbols->code);
    array_free(&symbols->addresses);
    names_free(&symbols->names);
}

size_t symbols_first_after(const struct symbols *symbols, uint64_t address)
{
    size_t first = 0;
    for (size_t count = symbols->code.count; count; count /= 2)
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
