/* The times of a streamed profile, kept in memory by thread. */
#pragma once

#include "base/array.h"
#include "model/time/times.h"

struct profile;

enum time_record_kind {
    TIME_SPAN,   /* costs its length, `amount` */
    TIME_CALL,   /* a span with which a call begins; it may have no length */
    TIME_SAMPLE, /* costs `amount`, all at its moment */
    TIME_PART,   /* a span within another of its slot, such as a call's waiting; it is not drawn */
};

/* Times may count from anywhere, and end within LARGEST_FIXED of 0. */
struct __attribute__((packed)) time_record {
    int64_t time, amount;
    uint32_t slot;
    uint16_t metric;
    uint8_t kind;
};

typedef ARRAY(struct time_record) time_record_list;

/* A zeroed store is empty. Records come in any order, and spans may overlap. */
struct time_store {
    ARRAY(time_record_list) threads;
    ARRAY(schedule_list) schedules; /* by thread */
    bool first_metric_sums;         /* it gets the spans of all the others too */
};

void time_store_add(struct time_store *store, uint32_t thread, struct time_record record);
void time_store_add_schedule(struct time_store *store, uint32_t thread,
                             struct schedule_record record);

/* Gives back the room after a thread's last record, which may be most of a huge page. */
void time_store_trim(struct time_store *store, uint32_t thread);

/* Adds all of another store's records as one thread's, with new slots. */
void time_store_absorb(struct time_store *store, const struct time_store *other, uint32_t thread,
                       const uint32_t *slots);

/* Samples and spans move to the slot that the table has for theirs, unless that is 0. */
void time_store_move_costs(struct time_store *store, const uint32_t *moved_to);

/* Each maps the store's numbers to new ones, or is NULL. `threads` is a permutation of all
 * `thread_count` threads. */
void time_store_renumber(struct time_store *store, const uint32_t *slots, const uint32_t *threads,
                         size_t thread_count);

/* Gives the profile its times, unless there is no record, and empties the store. */
void time_store_commit(struct time_store *store, struct profile *profile);
void time_store_free(struct time_store *store);

/* Whether the ranks of a profile with such times have a moment in common. */
bool time_store_ranks_meet(const struct profile *profile);
