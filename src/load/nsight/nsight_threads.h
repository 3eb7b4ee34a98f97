/* Names and orders the threads and GPU streams of a run's exports. */
#pragma once

#include "base/array.h"
#include "load/nsight/nsight_file.h"

/* Its texts are the profile's. */
struct run_thread {
    struct thread identity;
    size_t input;
    int64_t process; /* the globalPid */
    bool has_slices;
    uint32_t number; /* as found */
};

typedef ARRAY(struct run_thread) run_thread_list;

/* The host's name, which the profile owns; or NULL. */
const char *nsight_read_host(struct nsight_file *file);

/* Adds the tracks that have slices or samples, and tells each its `thread`. */
void nsight_threads_add(run_thread_list *threads, struct nsight_file *file, size_t input,
                        const char *host);

/* Gives the profile its threads. Returns the position of each that was found, for the caller to
 * free. */
uint32_t *nsight_threads_commit(run_thread_list *threads, struct profile *profile);
