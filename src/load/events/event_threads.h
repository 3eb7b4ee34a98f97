/* Who the lanes of trace events are, and their order. */
#pragma once

#include "base/array.h"
#include "load/events/event_file.h"
#include "model/threads/thread.h"

/* Its texts are the profile's. */
struct event_thread {
    struct thread identity;
    const char *process, *thread; /* the ids */
    size_t input;
    uint32_t number; /* as found */
};

typedef ARRAY(struct event_thread) event_thread_list;

/* Returns the number of the lane's thread. */
uint32_t event_threads_add(event_thread_list *threads, const struct load *load, size_t input,
                           struct event_file *file, const struct event_lane *lane, bool is_gpu);

/* Gives the profile its threads. Returns the position of each that was found, for the caller to
 * free. */
uint32_t *event_threads_commit(event_thread_list *threads, struct profile *profile);
