/* A table in which a loader adds up costs by thread, slot and column, in any order. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "model/values.h"

struct profile;
struct thread_store;

struct tally_entry {
    uint32_t slot, thread, column;
    uint32_t previous_plus_one; /* one more than the position of the slot's previous entry, or 0 */
    double value;
};

/* A zeroed tally is empty. */
struct tally {
    ARRAY(struct tally_entry) entries;
    id_list last_plus_one; /* by slot; see tally_last_plus_one */
    /* By slot: its number of entries. Counting stops once there are enough to put in `index`. */
    ARRAY(uint8_t) entry_counts;
    struct index index; /* the entries of those slots that have many */
};

/* Adding 0 creates a cell too, so that a count of no calls differs from an unknown count. */
void tally_add(struct tally *tally, uint32_t thread, uint32_t slot, uint32_t column, double value);
void tally_add_values(struct tally *tally, uint32_t thread, const struct values *values);
/* Empties the tally, but keeps its memory for the next use. */
void tally_clear(struct tally *tally);
void tally_free(struct tally *tally);

/* Returns the entry of a cell, or NULL if nothing was added to it. The pointer is valid until more
 * is added. */
const struct tally_entry *tally_find(struct tally *tally, uint32_t thread, uint32_t slot,
                                     uint32_t column);

/* One more than the position of a slot's last entry; 0 if it has none. */
static inline uint32_t tally_last_plus_one(const struct tally *tally, uint32_t slot)
{
    return slot < tally->last_plus_one.count ? tally->last_plus_one.items[slot] : 0;
}

/* Sorts the profile's threads by label, and renumbers the tally's threads to match. Nothing can be
 * added afterwards. Returns a new array of each thread's new number, or NULL if there are fewer
 * than two threads. */
uint32_t *tally_sort_threads(struct tally *tally, struct profile *profile);

/* Stores the sums in the profile, and each thread's values too if there are several threads.
 * `renumbered` maps the tally's slots to the profile's, or is NULL. Frees the tally. */
void tally_commit(struct tally *tally, struct profile *profile, const uint32_t *renumbered);
/* Adds the entries to a thread store only, and not to the profile's sums. */
void tally_copy_to_store(const struct tally *tally, struct thread_store *store);
