/* Adds costs directly to a profile's sums and to its store of threads. It needs far less memory
 * than a tally, but what was added cannot be read back. */
#pragma once

#include "model/profile.h"
#include "model/threads/thread_store.h"
#include "model/value_sums.h"
#include "model/values.h"

struct cost_writer {
    struct value_sums sums;
    struct thread_store *store; /* NULL while there is only one thread */
};

static inline struct cost_writer cost_writer_for(struct profile *profile)
{
    return (struct cost_writer){{.values = &profile->values},
                                thread_store_ensure(&profile->threads)};
}

/* Creates the store once there are two threads, and gives thread 0 all the costs so far. A loader
 * that discovers threads while reading must call this after adding each thread. */
static inline void cost_writer_sync_threads(struct cost_writer *writer, struct profile *profile)
{
    if (writer->store)
        return;
    writer->store = thread_store_ensure(&profile->threads);
    if (writer->store)
        thread_store_add_values(writer->store, 0, &profile->values);
}

/* `cells` may hold each column at most once. */
static inline void cost_writer_add(struct cost_writer *writer, uint32_t thread, uint32_t slot,
                                   struct cells cells)
{
    value_sums_add(&writer->sums, slot, cells);
    if (writer->store)
        thread_store_add(writer->store, thread, slot, cells);
}

static inline void cost_writer_add_one(struct cost_writer *writer, uint32_t thread, uint32_t slot,
                                       uint32_t column, double value)
{
    value_sums_add(&writer->sums, slot, (struct cells){&(struct cell){(uint16_t)column, value}, 1});
    if (writer->store)
        thread_store_add_cell(writer->store, thread, slot, column, value);
}

static inline void cost_writer_close(struct cost_writer *writer)
{
    value_sums_free(&writer->sums);
}
