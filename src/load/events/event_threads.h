/* Identifies, labels and orders the threads of a run of trace events. Each track (one pid and
 * tid in a file) belongs to one thread. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/events/event_file.h"
#include "model/threads/thread.h"
#include "model/time/time_store.h"

/* A thread of the run. Its strings belong to the profile. The fields before `identity` are its
 * key, which is the same in all files of one process. */
struct event_thread {
    int64_t file_rank;            /* the rank that the order of the files gives */
    const char *process, *thread; /* the pid and tid, as text */

    struct thread identity; /* as it will be added to the profile */
    uint32_t number;        /* in the order of discovery */
};

/* The times at which a process was recorded, which may be spread over several files. */
struct event_process {
    int64_t file_rank;
    int64_t end;        /* the end of its latest file so far */
    schedule_list gaps; /* the unrecorded times between its files */
};

struct event_threads {
    ARRAY(struct event_process) processes;
    struct index process_index;
    ARRAY(struct event_thread) all;
    struct index index;
    int64_t world_size; /* the largest number of ranks that any file states */
};

/* Call this before adding a file's tracks. It registers where and when the file was recorded, so
 * that several files can become one process: PyTorch writes a file for each profiling cycle. */
void event_threads_start_file(struct event_threads *threads, const struct load *load, size_t input,
                              const struct event_file *file, struct time_range time);

/* Returns the `number` of the track's thread, and adds that thread unless an earlier file of the
 * process had it. `input` is the file's position in load->inputs. */
uint32_t event_threads_add(struct event_threads *threads, const struct load *load, size_t input,
                           struct event_file *file, const struct event_track *track, bool is_gpu);

/* Adds the threads to the profile, and the gaps in their recording to `times`. Returns a table from
 * each thread's `number` to its position in the profile, which the caller frees. */
uint32_t *event_threads_commit(struct event_threads *threads, struct profile *profile,
                               struct time_store *times);
void event_threads_free(struct event_threads *threads);
