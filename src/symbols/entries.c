#include "symbols/entries.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/scan.h"

#include <stdlib.h>
#include <string.h>

static bool is_code(const struct entry *entry)
{
    return entry->kind <= ENTRY_LABEL;
}

/* The length of `f` in `f.cold`, `f.cold.3` or the demangled `f [clone .cold]`; otherwise 0. */
static size_t size_before_cold(const char *name)
{
    static const char clone[] = " [clone ";
    const char *cold = strstr(name, ".cold");
    if (!cold)
        return 0;
    const char *rest = cold + strlen(".cold");
    uint64_t number;
    if (scan_literal(&rest, ".") && !scan_decimal(&rest, &number))
        return 0;
    size_t size = (size_t)(cold - name);
    if (size > strlen(clone) && starts_with(cold - strlen(clone), clone))
        return strcmp(rest, "]") == 0 ? size - strlen(clone) : 0;
    return *rest ? 0 : size;
}

void entries_add(entry_list *entries, struct symbols *symbols, struct entry entry, const char *name,
                 size_t name_size)
{
    entry.name = names_add(&symbols->names, name, name_size);
    if (!entry.name)
        return;
    name = names_text(&symbols->names, entry.name);
    size_t underscores = strspn(name, "_");
    entry.underscores = underscores < 2 ? (uint8_t)underscores : 2;
    entry.is_cold = size_before_cold(name) > 0;
    entry.position = (uint32_t)entries->count;
    if (name[0] == '$' || starts_with(name, ".L"))
        entry.kind = ENTRY_OTHER;
    else if (underscores <= 2 && strcmp(name + underscores, "etext") == 0)
        entry.kind = ENTRY_BOUNDARY;
    array_push(entries, entry);
}

/* Of several names for one address, the one with the lowest rank is used. The rank prefers code,
 * then global names, then functions to labels, and then fewer leading underscores. */
static unsigned alias_rank(const struct entry *entry)
{
    return (unsigned)(!is_code(entry) << 4 | entry->is_local << 3 |
                      (entry->kind == ENTRY_LABEL) << 2 | entry->underscores);
}

static int by_address_best_first(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->address != b->address)
        return COMPARE(a->address, b->address);
    int order = COMPARE(alias_rank(a), alias_rank(b));
    return order ? order : COMPARE(a->position, b->position);
}

/* An entry whose size is unknown or too large ends where its section does. */
static uint64_t entry_end(const struct entry *entry)
{
    bool fits = entry->size && entry->size < entry->section_end - entry->address;
    return fits ? entry->address + entry->size : entry->section_end;
}

static void truncate_last_symbol(struct symbols *symbols, uint64_t address)
{
    struct symbol *last = symbols->code.count ? &array_last(&symbols->code) : NULL;
    if (last && last->start < address && address < last->end)
        last->end = address;
}

static void add_symbol(struct symbols *symbols, const struct entry *entry, uint32_t same_name_count)
{
    truncate_last_symbol(symbols, entry->address);
    struct symbol symbol = {
        .start = entry->address,
        .end = entry_end(entry),
        .name = names_text(&symbols->names, entry->name),
        .module = entry->module ? names_text(&symbols->names, entry->module) : NULL,
        .owner_index = (uint32_t)symbols->code.count,
        .same_name_count = same_name_count,
    };
    array_push(&symbols->code, symbol);
}

static void build_code_symbols(const entry_list *entries, struct symbols *symbols)
{
    uint32_t *name_counts = allocate(names_id_limit(&symbols->names), sizeof *name_counts);
    array_reserve(&symbols->code, entries->count);
    uint64_t function_end = 0;
    bool has_size = false; /* whether any alias of the last function has a size */
    array_each (entry, entries) {
        if (entry->kind == ENTRY_BOUNDARY)
            truncate_last_symbol(symbols, entry->address);
        if (!is_code(entry) || (entry->kind == ENTRY_LABEL && entry->address < function_end))
            continue;
        if (!symbols->code.count || array_last(&symbols->code).start != entry->address) {
            add_symbol(symbols, entry, name_counts[entry->name]++);
            has_size = false;
        }
        if (entry->size && !has_size) {
            array_last(&symbols->code).end = entry_end(entry);
            has_size = true;
        }
        if (entry->size && entry->kind == ENTRY_FUNCTION && entry_end(entry) > function_end)
            function_end = entry_end(entry);
    }
    free(name_counts);
}

/* A name as one source file or one kernel module sees it. */
struct scoped_name {
    name_id name, module;
    uint32_t unit;   /* the source file; 0 for global names, and NO_ID for those of any file */
    uint32_t symbol; /* its index in the table, or NO_ID if several have this name */
};

struct scoped_names {
    ARRAY(struct scoped_name) all;
    struct index index;
};

static uint32_t symbol_index(const struct symbols *symbols, const struct entry *entry)
{
    return (uint32_t)symbols_first_after(symbols, entry->address) - 1;
}

static struct scoped_names scope_names(const entry_list *entries, const struct symbols *symbols)
{
    struct scoped_names names = {0};
    array_each (entry, entries) {
        if (!is_code(entry))
            continue;
        uint32_t units[] = {entry->unit, 0, NO_ID};
        for (size_t i = 0; i < COUNT_OF(units); i++) {
            if (units[i] == 0 && entry->is_local && entry->unit)
                continue;
            struct scoped_name name = {entry->name, entry->module, units[i],
                                       symbol_index(symbols, entry)};
            uint32_t at = index_intern(&names.index, &names.all, &name, symbol);
            if (names.all.items[at].symbol != name.symbol)
                names.all.items[at].symbol = NO_ID;
        }
    }
    return names;
}

/* Finds the function that a cold part belongs to. It tries the same source file, then the global
 * symbols, and then any file. Returns NO_ID if the name is missing or ambiguous. */
static uint32_t find_hot_part(struct scoped_names *names, const struct entry *cold_part,
                              name_id base_name)
{
    uint32_t units[] = {cold_part->unit, 0, NO_ID};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct scoped_name name = {base_name, cold_part->module, units[i], 0};
        uint32_t at = index_lookup(&names->index, names->all.items, sizeof name, &name,
                                   offsetof(struct scoped_name, symbol), NO_ID);
        if (at != NO_ID)
            return names->all.items[at].symbol;
    }
    return NO_ID;
}

/* Counts `f.cold` as part of `f`. A cold part is entered by a jump, so on its own it would have no
 * callers. */
static void join_cold_parts(const entry_list *entries, struct symbols *symbols)
{
    struct scoped_names names = {0};
    array_each (entry, entries) {
        if (!entry->is_cold || !is_code(entry))
            continue;
        const char *name = names_text(&symbols->names, entry->name);
        struct symbol *cold_part = &symbols->code.items[symbol_index(symbols, entry)];
        if (cold_part->name != name) /* another name was chosen for this code */
            continue;
        if (!names.all.count)
            names = scope_names(entries, symbols);
        name_id base_name = names_find(&symbols->names, name, size_before_cold(name));
        uint32_t hot_part = find_hot_part(&names, entry, base_name);
        if (hot_part != NO_ID && !size_before_cold(symbols->code.items[hot_part].name))
            cold_part->owner_index = hot_part;
    }
    array_free(&names.all);
    index_free(&names.index);
}

static void index_names(const entry_list *entries, struct symbols *symbols)
{
    array_extend(&symbols->addresses, names_id_limit(&symbols->names));
    array_each (address, &symbols->addresses)
        *address = NO_ADDRESS;
    array_each (entry, entries)
        if (symbols->addresses.items[entry->name] == NO_ADDRESS)
            symbols->addresses.items[entry->name] = entry->address;
}

void entries_finish(entry_list *entries, struct symbols *symbols)
{
    array_each (entry, entries)
        if (symbols->has_thumb_bit && is_code(entry))
            entry->address &= ~(uint64_t)1;
    array_sort(entries, by_address_best_first);
    build_code_symbols(entries, symbols);
    symbols_index(symbols);
    join_cold_parts(entries, symbols);
    index_names(entries, symbols);
    array_free(entries);
}
