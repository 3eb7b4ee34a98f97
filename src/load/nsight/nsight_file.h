/* The state of reading one SQLite export of Nsight Systems. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "base/names.h"
#include "load/nsight/database.h"
#include "load/slices/slice_tree.h"

/* The low 24 bits of a globalTid are the thread id, and the next 24 are the process id. */
enum { THREAD_BITS = 24 };

/* A CPU thread, or a stream of a process's device. */
struct nsight_track {
    int64_t global_id;      /* the globalTid, or for a stream the globalPid */
    int64_t device, stream; /* NO_NUMBER on the CPU */

    slice_list slices;
    bool has_samples;
    uint32_t thread; /* its index among all files' unsorted threads; set by nsight_threads_add */
};

struct nsight_file {
    struct database database;
    struct profile *profile;
    int64_t time_offset;          /* nanoseconds to be added to every time */
    struct time_range time;       /* covers all rows so far */
    uint64_t bad_time_count;      /* the number of rows left out for missing or impossible times */
    uint64_t cross_thread_ranges; /* the number of NVTX ranges that end on another thread */

    struct names texts;
    struct map strings; /* from an id in the table StringIds to a name in `texts` */

    ARRAY(struct nsight_track) tracks;
    struct index track_index;
    uint32_t last_track; /* caches the latest lookup */

    struct map link_pages;   /* numbers each block of correlation ids that nsight_link has seen */
    uint32_t last_page;      /* caches the latest lookup */
    struct map thread_names; /* ids in `texts`, by globalTid */
};

/* Opens the database and reads its strings. Call nsight_file_free even after a failure. */
bool nsight_file_open(struct nsight_file *file, const struct load *load, struct input *input);
void nsight_file_free(struct nsight_file *file);

static inline int64_t nsight_global_pid(int64_t global_tid)
{
    return global_tid & ~(((int64_t)1 << THREAD_BITS) - 1);
}

/* Interns the text in `texts`. */
name_id nsight_intern(struct nsight_file *file, const char *text);
/* Returns the name in `texts` for this id of the table StringIds, or NO_NAME. */
name_id nsight_string_by_id(const struct nsight_file *file, int64_t id);

/* Both create the track if it is new. The pointer is valid until another track is created. */
struct nsight_track *nsight_stream(struct nsight_file *file, int64_t global_pid, int64_t device,
                                   int64_t stream);
struct nsight_track *nsight_thread(struct nsight_file *file, int64_t global_tid);

/* Returns the number that links a CUDA call to the GPU operations that it launched, or 0 if
 * `correlation` is not a valid id. Such an id is unique only within its process, so `global_id` (a
 * globalTid or globalPid) names the process. */
uint32_t nsight_link(struct nsight_file *file, int64_t global_id, int64_t correlation);

/* Shifts both times by `time_offset`, and extends the file's range of time. If the times are
 * unusable, it counts the row as left out and returns false. */
bool nsight_adjust_times(struct nsight_file *file, int64_t *start, int64_t *end);
