/* The values of single ranks or threads. Formats that have an index read them from disk on
 * demand. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "model/threads/few_threads.h"
#include "model/threads/thread.h"
#include "model/values.h"

struct thread_reader {
    /* Fills an empty table with one thread's cells, for the profile's own slots and columns. */
    bool (*read_thread)(void *state, uint32_t thread, struct values *values, struct error *error);

    /* For every thread, adds its value at this slot and column to sums[thread]. */
    bool (*add_per_thread)(void *state, uint32_t slot, uint32_t column, double *sums,
                           struct error *error);

    /* Returns a thread's identity. If this is NULL, profile_thread uses the identities that were
     * given to profile_add_thread. */
    struct thread (*identify)(void *state, uint32_t thread);

    void (*close)(void *state);
};

struct threads {
    uint32_t count; /* a single thread needs no reader, since its values are the sums */
    const struct thread_reader *reader;
    void *state;
    /* If reading one cell of all threads needs slow preparation, this does it and shows its
     * progress. May be NULL. */
    bool (*prepare_cell)(void *state, uint32_t slot, uint32_t column,
                         const struct progress *progress, struct error *error);
    /* Like add_per_thread, but sums is indexed by a thread's position in `few`. Returns false if
     * the threads do not fit or cannot be found quickly; the caller must then discard the sums.
     * May be NULL. */
    bool (*add_per_thread_few)(void *state, uint32_t slot, uint32_t column, struct few_threads *few,
                               double *sums);
    /* If reading a thread needs slow preparation, this does it and shows its progress. May be
     * NULL. */
    bool (*prepare_thread)(void *state, uint32_t thread, const struct progress *progress,
                           struct error *error);
};

static inline bool threads_read(const struct threads *threads, uint32_t thread,
                                struct values *values, const struct progress *progress,
                                struct error *error)
{
    return (!threads->prepare_thread ||
            threads->prepare_thread(threads->state, thread, progress, error)) &&
           threads->reader->read_thread(threads->state, thread, values, error);
}

static inline bool threads_add_per_thread(const struct threads *threads, uint32_t slot,
                                          uint32_t column, double *sums,
                                          const struct progress *progress, struct error *error)
{
    return (!threads->prepare_cell ||
            threads->prepare_cell(threads->state, slot, column, progress, error)) &&
           threads->reader->add_per_thread(threads->state, slot, column, sums, error);
}
