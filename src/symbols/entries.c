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

/* The size of `f` in `f.cold`, `f.cold.3` or the demangled `f [clone .cold]`; otherwise 0. */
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
                 size_t size)
{
    entry.name = names_add(&symbols->names, name, size);
    if (!entry.name)
        return;
    name = names_text(&symbols->names, entry.name);
    size_t underscores = strspn(name, "_");
    entry.underscores = underscores < 2 ? (uint8_t)underscores : 2;
    entry.cold = size_before_cold(name) > 0;
    entry.position = (uint32_t)entries->count;
    if (name[0] == '$' || starts_with(name, ".L"))
        entry.kind = ENTRY_OTHER;
    else if (underscores <= 2 && strcmp(name + underscores, "etext") == 0)
        entry.kind = ENTRY_BOUNDARY;
    array_push(entries, entry);
}

static unsigned alias_rank(const struct entry *entry)
{
    return (unsigned)(!is_code(entry) << 4 | entry->local << 3 | (entry->kind == ENTRY_LABEL) << 2 |
                      entry->underscores);
}

static int by_address_best_first(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;
    if (a->address != b->address)
        return ORDER(a->address, b->address);
    int order = ORDER(alias_rank(a), alias_rank(b));
    return order ? order : ORDER(a->position, b->position);
}

static uint64_t end_of(const struct entry *entry)
{
    bool fits = entry->size && entry->size < entry->section_end - entry->address;
    return fits ? entry->address + entry->size : entry->section_end;
}

static void end_last_code(struct symbols *symbols, uint64_t address)
{
    struct symbol *last = symbols->code.count ? &array_last(&symbols->code) : NULL;
    if (last && last->start < address && address < last->end)
        last->end = address;
}

static void add_code(struct symbols *symbols, const struct entry *entry, uint32_t namesakes)
{
    end_last_code(symbols, entry->address);
    struct symbol symbol = {
        .start = entry->address,
        .end = end_of(entry),
        .name = names_text(&symbols->names, entry->name),
        .module = entry->module ? names_text(&symbols->names, entry->module) : NULL,
        .whole = (uint32_t)symbols->code.count,
        .namesakes = namesakes,
    };
    array_push(&symbols->code, symbol);
}

static void make_code(const entry_list *entries, struct symbols *symbols)
{
    uint32_t *uses = allocate(names_limit(&symbols->names), sizeof *uses);
    array_reserve(&symbols->code, entries->count);
    uint64_t function_end = 0;
    bool sized = false; /* whether any alias of the last function has a size */
    array_each (entry, entries) {
        if (entry->kind == ENTRY_BOUNDARY)
            end_last_code(symbols, entry->address);
        if (!is_code(entry) || (entry->kind == ENTRY_LABEL && entry->address < function_end))
            continue;
        if (!symbols->code.count || array_last(&symbols->code).start != entry->address) {
            add_code(symbols, entry, uses[entry->name]++);
            sized = false;
        }
        if (entry->size && !sized) {
            array_last(&symbols->code).end = end_of(entry);
            sized = true;
        }
        if (entry->size && entry->kind == ENTRY_FUNCTION && end_of(entry) > function_end)
            function_end = end_of(entry);
    }
    free(uses);
}

/* A name as one source file or one kernel module sees it. */
struct scoped_name {
    name_id name, module;
    uint32_t unit; /* 0: global; NO_ID: anywhere */
    uint32_t code; /* NO_ID if there are several */
};

struct scoped_names {
    ARRAY(struct scoped_name) all;
    struct index index;
};

static uint32_t code_of(const struct symbols *symbols, const struct entry *entry)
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
            if (units[i] == 0 && entry->local && entry->unit)
                continue;
            struct scoped_name name = {entry->name, entry->module, units[i],
                                       code_of(symbols, entry)};
            uint32_t at = index_intern(&names.index, &names.all, &name, code);
            if (names.all.items[at].code != name.code)
                names.all.items[at].code = NO_ID;
        }
    }
    return names;
}

/* Finds the function that a cold part belongs to. It tries the same source file, then the global
 * symbols, and then any function whose name is unique. */
static uint32_t find_whole(struct scoped_names *names, const struct entry *piece, name_id stem)
{
    uint32_t units[] = {piece->unit, 0, NO_ID};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct scoped_name name = {stem, piece->module, units[i], 0};
        uint32_t at = index_lookup(&names->index, names->all.items, sizeof name, &name,
                                   offsetof(struct scoped_name, code), NO_ID);
        if (at != NO_ID)
            return names->all.items[at].code;
    }
    return NO_ID;
}

/* Counts `f.cold` as part of `f`. It is entered by a jump, so on its own it would have no
 * callers. */
static void join_cold_parts(const entry_list *entries, struct symbols *symbols)
{
    struct scoped_names names = {0};
    array_each (entry, entries) {
        if (!entry->cold || !is_code(entry))
            continue;
        const char *name = names_text(&symbols->names, entry->name);
        struct symbol *piece = &symbols->code.items[code_of(symbols, entry)];
        if (piece->name != name)
            continue;
        if (!names.all.count)
            names = scope_names(entries, symbols);
        name_id stem = names_find(&symbols->names, name, size_before_cold(name));
        uint32_t whole = find_whole(&names, entry, stem);
        if (whole != NO_ID && !size_before_cold(symbols->code.items[whole].name))
            piece->whole = whole;
    }
    array_free(&names.all);
    index_free(&names.index);
}

static void index_names(const entry_list *entries, struct symbols *symbols)
{
    array_extend(&symbols->addresses, names_limit(&symbols->names));
    array_each (address, &symbols->addresses)
        *address = NO_ADDRESS;
    array_each (entry, entries)
        if (symbols->addresses.items[entry->name] == NO_ADDRESS)
            symbols->addresses.items[entry->name] = entry->address;
}

void entries_finish(entry_list *entries, struct symbols *symbols)
{
    array_each (entry, entries)
        if (symbols->thumb && is_code(entry))
            entry->address &= ~(uint64_t)1;
    array_sort(entries, by_address_best_first);
    make_code(entries, symbols);
    symbols_index(symbols);
    join_cold_parts(entries, symbols);
    index_names(entries, symbols);
    array_free(entries);
}
