/* Who the tracks of trace events are, and their order. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/events/event_file.h"
#include "model/threads/thread.h"
#include "model/time/time_store.h"

/* Its texts are the profile's. The pieces of a process agree in the fields before `identity`. */
struct event_thread {
    int64_t file_rank;            /* by the order of the files */
    const char *process, *thread; /* the ids */

    struct thread identity;
    uint32_t number; /* as found */
};

/* When a process was recorded. */
struct event_process {
    int64_t file_rank;
    int64_t end;        /* of its last file so far */
    schedule_list gaps; /* between its files */
};

struct event_threads {
    ARRAY(struct event_process) processes;
    struct index process_index;
    ARRAY(struct event_thread) all;
    struct index index;
    int64_t world_size; /* the largest that PyTorch's files state */
};

/* Comes before a file's tracks are added. Tells the load where and when the file was recorded, so
 * that the files of PyTorch's profiling cycles become one process. */
void event_threads_start_file(struct event_threads *threads, const struct load *load, size_t input,
                              const struct event_file *file, struct time_range time);

/* Returns the number of the track's thread. */
uint32_t event_threads_add(struct event_threads *threads, const struct load *load, size_t input,
                           struct event_file *file, const struct event_track *track, bool is_gpu);

/* Gives the profile its threads, and the store the gaps in their recording. Returns the position of
 * each that was found, for the caller to free. */
uint32_t *event_threads_commit(struct event_threads *threads, struct profile *profile,
                               struct time_store *times);
void event_threads_free(struct event_threads *threads);
