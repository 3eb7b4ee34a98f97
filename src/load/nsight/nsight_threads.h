/* Names and orders the threads and GPU streams in the files of one Nsight Systems run. */
#pragma once

#include "base/array.h"
#include "load/nsight/nsight_file.h"

/* The strings in `identity` are owned by the profile. */
struct run_thread {
    struct thread identity;
    size_t input;    /* the index of its file */
    int64_t process; /* the globalPid */
    bool has_slices; /* it has timed calls or GPU operations, not only samples */
    uint32_t number; /* its index before sorting */
};

typedef ARRAY(struct run_thread) run_thread_list;

/* Returns the host's name, which the profile owns, or NULL. */
const char *nsight_read_host(struct nsight_file *file);

/* Adds a thread for each track that has slices or samples, and sets the track's `thread`. */
void nsight_threads_add(run_thread_list *threads, struct nsight_file *file, size_t input,
                        const char *host);

/* Sorts the threads, of which there must be some, and adds them to the profile. Returns an array
 * that maps each thread's `number` to its index in the profile. The caller frees it. */
uint32_t *nsight_threads_commit(run_thread_list *threads, struct profile *profile);
