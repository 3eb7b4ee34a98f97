#include "model/tally.h"

#include "base/buckets.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/profile.h"
#include "model/threads/thread_store.h"

#include <stdlib.h>

/* Most slots have a few entries, made together, and walking them is cheaper than a cache miss in
 * the index. So only the slots with more than this many are indexed. */
enum { MAX_UNINDEXED_ENTRIES = 16 };

static uint32_t hash_entry(const struct tally_entry *entry)
{
    uint64_t key[] = {map_key(entry->slot, entry->thread), entry->column};
    return hash_bytes(key, sizeof key);
}

static bool is_same_cell(const struct tally_entry *a, const struct tally_entry *b)
{
    return a->column == b->column && a->thread == b->thread && a->slot == b->slot;
}

static uint32_t find_entry(const struct tally *tally, const struct tally_entry *key)
{
    const struct tally_entry *entries = tally->entries.items;
    uint32_t next = tally_last_plus_one(tally, key->slot);
    if (next && tally->entry_counts.items[key->slot] > MAX_UNINDEXED_ENTRIES) {
        uint32_t hash = hash_entry(key);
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
    for (uint32_t next = tally_last_plus_one(tally, slot); count--;) {
        const struct tally_entry *entry = &tally->entries.items[next - 1];
        index_insert(&tally->index, hash_entry(entry), next - 1);
        next = entry->previous_plus_one;
    }
}

static void append(struct tally *tally, struct tally_entry entry)
{
    if (tally->entries.count > LIMIT_VALUES)
        return; /* tally_commit reports the limit */
    array_extend(&tally->last_plus_one, (size_t)entry.slot + 1);
    array_extend(&tally->entry_counts, (size_t)entry.slot + 1);
    entry.previous_plus_one = tally_last_plus_one(tally, entry.slot);
    array_push(&tally->entries, entry);
    tally->last_plus_one.items[entry.slot] = (uint32_t)tally->entries.count;

    uint8_t *entry_count = &tally->entry_counts.items[entry.slot];
    if (*entry_count > MAX_UNINDEXED_ENTRIES)
        index_last_entries(tally, entry.slot, 1);
    else if (++*entry_count > MAX_UNINDEXED_ENTRIES)
        index_last_entries(tally, entry.slot, *entry_count);
}

void tally_add(struct tally *tally, uint32_t thread, uint32_t slot, uint32_t column, double value)
{
    struct tally_entry entry = {slot, thread, column, 0, value};
    uint32_t at = find_entry(tally, &entry);
    if (at == NO_ID)
        append(tally, entry);
    else
        tally->entries.items[at].value += value;
}

void tally_add_values(struct tally *tally, uint32_t thread, const struct values *values)
{
    for (uint32_t slot = 0; slot < values->ranges.count; slot++) {
        values_each (cell, values, slot)
            tally_add(tally, thread, slot, cell.column, cell.value);
    }
}

void tally_clear(struct tally *tally)
{
    array_each (entry, &tally->entries)
        tally->last_plus_one.items[entry->slot] = tally->entry_counts.items[entry->slot] = 0;
    tally->entries.count = 0;
    index_free(&tally->index);
}

void tally_free(struct tally *tally)
{
    array_free(&tally->entries);
    array_free(&tally->last_plus_one);
    array_free(&tally->entry_counts);
    index_free(&tally->index);
}

const struct tally_entry *tally_find(struct tally *tally, uint32_t thread, uint32_t slot,
                                     uint32_t column)
{
    uint32_t at = find_entry(tally, &(struct tally_entry){slot, thread, column, 0, 0});
    return at == NO_ID ? NULL : &tally->entries.items[at];
}

uint32_t *tally_sort_threads(struct tally *tally, struct profile *profile)
{
    uint32_t *renumbered = profile_sort_threads(profile);
    for (size_t at = 0; renumbered && at < tally->entries.count; at++)
        tally->entries.items[at].thread = renumbered[tally->entries.items[at].thread];
    return renumbered;
}

/* Adds the entries to the store one thread at a time, since they compress best that way. */
static void store_by_thread(const struct tally *tally, struct thread_store *store,
                            struct profile *profile, const uint32_t *renumbered)
{
    struct buckets by_thread = buckets_by(&tally->entries, thread, profile->threads.count);
    for (uint32_t at = 0;
         at < by_thread.first[profile->threads.count] && meter_step(&profile->meter, 1); at++) {
        const struct tally_entry *entry = &tally->entries.items[by_thread.ids[at]];
        thread_store_add_cell(store, entry->thread,
                              renumbered ? renumbered[entry->slot] : entry->slot, entry->column,
                              entry->value);
    }
    buckets_free(&by_thread);
}

void tally_commit(struct tally *tally, struct profile *profile, const uint32_t *renumbered)
{
    if (tally->entries.count > LIMIT_VALUES)
        profile_fail_limit(profile, "values", LIMIT_VALUES);
    index_free(&tally->index);
    struct cell_sums sums = {0};
    for (uint32_t slot = 0; slot < tally->last_plus_one.count && meter_step(&profile->meter, 1);
         slot++) {
        for (uint32_t next = tally->last_plus_one.items[slot]; next;) {
            const struct tally_entry *entry = &tally->entries.items[next - 1];
            cell_sums_add(&sums, entry->column, entry->value);
            next = entry->previous_plus_one;
        }
        if (sums.cells.count)
            cell_sums_put(&sums, &profile->values, renumbered ? renumbered[slot] : slot);
    }
    cell_sums_free(&sums);
    struct thread_store *store = thread_store_ensure(&profile->threads);
    if (store && tally->last_plus_one.count && meter_step(&profile->meter, 1))
        store_by_thread(tally, store, profile, renumbered);
    tally_free(tally);
}

void tally_copy_to_store(const struct tally *tally, struct thread_store *store)
{
    array_each (entry, &tally->entries)
        thread_store_add_cell(store, entry->thread, entry->slot, entry->column, entry->value);
}
