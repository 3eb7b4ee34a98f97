#include "model/tally.h"

#include "base/limits.h"
#include "base/memory.h"
#include "model/profile.h"
#include "model/thread_store.h"

#include <stdlib.h>
#include <string.h>

/* Most slots have a few entries, made together, and walking them is cheaper than a cache miss in
 * the index. So only the slots with more than this many are indexed. */
enum { FEW_ENTRIES = 16 };

static uint32_t hash_of(const struct tally_entry *entry)
{
    uint64_t key[] = {map_key(entry->slot, entry->thread), entry->column};
    return hash_bytes(key, sizeof key);
}

static bool is_same_cell(const struct tally_entry *a, const struct tally_entry *b)
{
    return a->column == b->column && a->thread == b->thread && a->slot == b->slot;
}

static uint32_t position_of(const struct tally *tally, const struct tally_entry *key)
{
    const struct tally_entry *entries = tally->entries.items;
    uint32_t next = tally_last(tally, key->slot);
    if (next && tally->sizes.items[key->slot] > FEW_ENTRIES) {
        uint32_t hash = hash_of(key);
        uint32_t step = 0;
        for (uint32_t at; (at = index_next(&tally->index, hash, &step)) != NO_ID;)
            if (is_same_cell(&entries[at], key))
                return at;
        return NO_ID;
    }
    for (; next; next = entries[next - 1].previous_plus_one)
        if (is_same_cell(&entries[next - 1], key))
            return next - 1;
    return NO_ID;
}

static void index_last_entries(struct tally *tally, uint32_t slot, size_t count)
{
    for (uint32_t next = tally_last(tally, slot); count--;) {
        const struct tally_entry *entry = &tally->entries.items[next - 1];
        index_insert(&tally->index, hash_of(entry), next - 1);
        next = entry->previous_plus_one;
    }
}

static void append(struct tally *tally, struct tally_entry entry)
{
    if (tally->entries.count > LIMIT_VALUES)
        return; /* told when it is committed */
    array_extend(&tally->last_plus_one, (size_t)entry.slot + 1);
    array_extend(&tally->sizes, (size_t)entry.slot + 1);
    entry.previous_plus_one = tally_last(tally, entry.slot);
    array_push(&tally->entries, entry);
    tally->last_plus_one.items[entry.slot] = (uint32_t)tally->entries.count;

    uint8_t *size = &tally->sizes.items[entry.slot];
    if (*size > FEW_ENTRIES)
        index_last_entries(tally, entry.slot, 1);
    else if (++*size > FEW_ENTRIES)
        index_last_entries(tally, entry.slot, *size);
}

void tally_add(struct tally *tally, uint32_t thread, uint32_t slot, uint32_t column, double value)
{
    struct tally_entry entry = {slot, thread, column, 0, value};
    uint32_t at = position_of(tally, &entry);
    if (at == NO_ID)
        append(tally, entry);
    else
        tally->entries.items[at].value += value;
}

void tally_add_values(struct tally *tally, uint32_t thread, const struct values *values)
{
    for (uint32_t slot = 0; slot < values->ranges.count; slot++) {
        struct cells cells = values_of(values, slot);
        for (size_t i = 0; i < cells.count; i++)
            tally_add(tally, thread, slot, cells.at[i].column, cells.at[i].value);
    }
}

void tally_free(struct tally *tally)
{
    array_free(&tally->entries);
    array_free(&tally->last_plus_one);
    array_free(&tally->sizes);
    index_free(&tally->index);
}

const struct tally_entry *tally_find(struct tally *tally, uint32_t thread, uint32_t slot,
                                     uint32_t column)
{
    uint32_t at = position_of(tally, &(struct tally_entry){slot, thread, column, 0, 0});
    return at == NO_ID ? NULL : &tally->entries.items[at];
}

struct labelled {
    struct thread identity;
    uint32_t thread;
};

static int by_label(const void *left, const void *right)
{
    const struct labelled *a = left;
    const struct labelled *b = right;
    int order = strverscmp(a->identity.label, b->identity.label);
    return order ? order : ORDER(a->thread, b->thread);
}

uint32_t *tally_sort_threads(struct tally *tally, struct profile *profile)
{
    size_t count = profile->identities.count;
    if (count < 2)
        return NULL;
    struct labelled *sorted = allocate(count, sizeof *sorted);
    for (uint32_t thread = 0; thread < count; thread++)
        sorted[thread] = (struct labelled){profile->identities.items[thread], thread};
    qsort(sorted, count, sizeof *sorted, by_label);

    uint32_t *renumbered = allocate(count, sizeof *renumbered);
    for (uint32_t thread = 0; thread < count; thread++) {
        renumbered[sorted[thread].thread] = thread;
        profile->identities.items[thread] = sorted[thread].identity;
    }
    array_each (entry, &tally->entries)
        entry->thread = renumbered[entry->thread];
    free(sorted);
    return renumbered;
}

static void commit(struct tally *tally, struct profile *profile, const uint32_t *renumbered,
                   bool with_sums)
{
    if (tally->entries.count > LIMIT_VALUES)
        profile_exceed(profile, "values", LIMIT_VALUES);
    index_free(&tally->index);
    struct thread_store *store = thread_store_of(&profile->threads);
    struct cell_sums sums = {0};
    thread_cell_list cells = {0};
    for (uint32_t slot = 0; slot < tally->last_plus_one.count; slot++) {
        cells.count = 0;
        for (uint32_t next = tally->last_plus_one.items[slot]; next;) {
            const struct tally_entry *entry = &tally->entries.items[next - 1];
            array_push(&cells, (struct thread_cell){entry->thread,
                                                    {(uint16_t)entry->column, entry->value}});
            next = entry->previous_plus_one;
        }
        if (!cells.count)
            continue;
        uint32_t target = renumbered ? renumbered[slot] : slot;
        if (store)
            thread_store_put(store, target, &cells);
        if (!with_sums)
            continue;
        array_each (each, &cells)
            cell_sums_add(&sums, each->cell.column, each->cell.value);
        cell_sums_put(&sums, &profile->values, target);
    }
    array_free(&cells);
    cell_sums_free(&sums);
    tally_free(tally);
}

void tally_commit(struct tally *tally, struct profile *profile, const uint32_t *renumbered)
{
    commit(tally, profile, renumbered, true);
}

void tally_commit_threads(struct tally *tally, struct profile *profile)
{
    commit(tally, profile, NULL, false);
}
