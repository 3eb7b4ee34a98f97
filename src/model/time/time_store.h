/* Timed records, kept in memory by thread, for formats that must be read from start to end. */
#pragma once

#include "base/array.h"
#include "model/time/times.h"

struct profile;

enum time_record_kind {
    TIME_SPAN,        /* lasts for `amount`, which is also its cost */
    TIME_CALL,        /* like TIME_SPAN, but also counts as a call; its length may be 0 */
    TIME_SAMPLE,      /* costs `amount`, at a single moment */
    TIME_NESTED_SPAN, /* a TIME_SPAN inside another, such as a call's waiting; not drawn */
};

/* Times are in nanoseconds from any origin, but a record must end within MAX_FIXED_POINT of 0. */
struct __attribute__((packed)) time_record {
    int64_t time, amount;
    uint32_t slot;
    uint16_t metric;
    uint8_t kind;
};

typedef ARRAY(struct time_record) time_record_list;

/* A zeroed store is empty. Records come in any order, and spans may overlap. */
struct time_store {
    ARRAY(time_record_list) threads; /* by thread */
    ARRAY(schedule_list) schedules;  /* by thread */
    bool first_metric_is_sum;        /* a record of any other metric also adds to metric 0 */
};

void time_store_add(struct time_store *store, uint32_t thread, struct time_record record);
void time_store_add_schedule(struct time_store *store, uint32_t thread,
                             struct schedule_record record);

/* Frees the unused capacity of a thread's records, which may be most of a huge page. */
void time_store_trim(struct time_store *store, uint32_t thread);

/* Adds the time records of all of another store's threads to `thread`, but not its schedules.
 * `slots` maps the other store's slots to this store's. */
void time_store_add_store(struct time_store *store, const struct time_store *other, uint32_t thread,
                          const uint32_t *slots);

/* Moves each sample and span to the slot moved_to[slot], unless that is 0. A TIME_CALL stays. */
void time_store_move_costs(struct time_store *store, const uint32_t *moved_to);

/* `slots` and `threads` each map the store's numbers to new ones, or are NULL. `threads` is a
 * permutation of all `thread_count` threads. */
void time_store_renumber(struct time_store *store, const uint32_t *slots, const uint32_t *threads,
                         size_t thread_count);

/* Moves the records into the profile's `times`, if there are any, and shifts them so that the
 * earliest starts at 0. The store is empty afterwards. */
void time_store_commit(struct time_store *store, struct profile *profile);
void time_store_free(struct time_store *store);

/* Whether some moment lies between the first and the last record of every rank. The profile's times
 * must come from a time_store, and each rank's threads must be consecutive. */
bool time_store_ranks_overlap(const struct profile *profile);
