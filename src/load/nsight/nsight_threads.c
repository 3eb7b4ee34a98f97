#include "load/nsight/nsight_threads.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/nsight/database.h"
#include "load/slices/missing_ranks.h"
#include "model/profile.h"
#include "model/threads/thread.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ID_MASK = (1 << THREAD_BITS) - 1 };

const char *nsight_read_host(struct nsight_file *file)
{
    const char *host = NULL;
    sqlite3_stmt *rows = database_select(&file->database, "TARGET_INFO_SYSTEM_ENV", "name value");
    while (database_next(&file->database, rows))
        if (strcmp(row_text(rows, 0), "Hostname") == 0)
            host = profile_sprintf(file->profile, "%s", row_text(rows, 1));
    return host;
}

/* A thread name that the program set through NVTX takes precedence over the system's name. */
static void read_thread_names(struct nsight_file *file)
{
    sqlite3_stmt *rows = database_select(&file->database, "ThreadNames", "globalTid nameId");
    while (database_next(&file->database, rows))
        if (map_get(&file->thread_names, (uint64_t)row_number(rows, 0)) == NO_ID)
            map_put(&file->thread_names, (uint64_t)row_number(rows, 0),
                    nsight_string_by_id(file, row_number(rows, 1)));
}

static struct map read_process_names(struct nsight_file *file)
{
    struct map names = {0};
    sqlite3_stmt *rows = database_select(&file->database, "PROCESSES", "globalPid name");
    while (database_next(&file->database, rows))
        map_put(&names, (uint64_t)row_number(rows, 0),
                nsight_intern(file, path_basename(row_text(rows, 1))));
    return names;
}

/* Maps each globalPid to its rank. Older versions state a rank only in the name of its main
 * thread. */
static struct map read_ranks(struct nsight_file *file)
{
    struct map ranks = {0};
    array_each (pair, &file->thread_names.pairs) {
        const char *name = names_text(&file->texts, pair->id);
        uint64_t rank;
        if (scan_literal(&name, "MPI Rank ") && scan_decimal(&name, &rank) && rank <= INT32_MAX)
            map_put(&ranks, (uint64_t)nsight_global_pid((int64_t)pair->key), (uint32_t)rank);
    }
    sqlite3_stmt *rows = database_select(&file->database, "MPI_RANKS", "globalTid rank");
    while (database_next(&file->database, rows))
        if ((uint64_t)row_number(rows, 1) <= INT32_MAX)
            map_put(&ranks, (uint64_t)nsight_global_pid(row_number(rows, 0)),
                    (uint32_t)row_number(rows, 1));
    return ranks;
}

static struct thread identify_track(const struct nsight_file *file,
                                    const struct nsight_track *track,
                                    const struct map *process_names)
{
    struct thread thread = thread_unknown();
    if (track->device != NO_NUMBER) {
        thread.kind = THREAD_GPU_STREAM;
        thread.process = track->device;
        thread.number = track->stream;
        return thread;
    }
    thread.process = (int64_t)((uint64_t)track->global_id >> THREAD_BITS & ID_MASK);
    thread.number = track->global_id & ID_MASK;
    name_id name = map_get(&file->thread_names, (uint64_t)track->global_id);
    if (name == NO_ID || !name || starts_with(names_text(&file->texts, name), "MPI Rank "))
        name = map_get(process_names, (uint64_t)nsight_global_pid(track->global_id));
    if (name != NO_ID && name)
        thread.command = profile_sprintf(file->profile, "%s", names_text(&file->texts, name));
    /* PyTorch's main thread waits while this one runs the backward pass, so both have that time. */
    thread.is_duplicate = thread.command && starts_with(thread.command, "pt_autograd");
    return thread;
}

void nsight_threads_add(run_thread_list *threads, struct nsight_file *file, size_t input,
                        const char *host)
{
    read_thread_names(file);
    struct map process_names = read_process_names(file);
    struct map ranks = read_ranks(file);
    array_each (track, &file->tracks) {
        if (!track->slices.count && !track->has_samples)
            continue;
        track->thread = (uint32_t)threads->count;
        struct run_thread thread = {identify_track(file, track, &process_names), input,
                                    nsight_global_pid(track->global_id), track->slices.count > 0,
                                    track->thread};
        uint32_t rank = map_get(&ranks, (uint64_t)thread.process);
        thread.identity.rank = rank == NO_ID ? UNKNOWN_NUMBER : rank;
        thread.identity.node = host;
        array_push(threads, thread);
    }
    map_free(&process_names);
    map_free(&ranks);
}

static int compare_processes(const struct run_thread *a, const struct run_thread *b)
{
    return a->input != b->input ? COMPARE(a->input, b->input) : COMPARE(a->process, b->process);
}

/* Processes without a rank, such as a launcher, come last. */
static int compare_threads(const void *left, const void *right)
{
    const struct run_thread *a = left;
    const struct run_thread *b = right;
    int order = COMPARE((uint64_t)a->identity.rank, (uint64_t)b->identity.rank);
    order = order ? order : compare_processes(a, b);
    order = order ? order : COMPARE(a->identity.kind, b->identity.kind);
    order = order ? order : COMPARE(a->identity.process, b->identity.process);
    return order ? order : COMPARE(a->identity.number, b->identity.number);
}

/* Without MPI, the processes that have slices are numbered as ranks, unless there is only one. The
 * threads must already be sorted. */
static void number_processes(run_thread_list *threads)
{
    int64_t ranks = 0;
    for (size_t first = 0, end = 0; first < threads->count; first = end) {
        bool has_slices = false;
        while (end < threads->count &&
               compare_processes(&threads->items[first], &threads->items[end]) == 0)
            has_slices |= threads->items[end++].has_slices;
        for (size_t at = first; has_slices && at < end; at++)
            threads->items[at].identity.rank = ranks;
        ranks += has_slices;
    }
    if (ranks == 1)
        array_each (thread, threads)
            thread->identity.rank = UNKNOWN_NUMBER;
}

static const char *stream_label(const struct profile *profile, const struct thread *stream)
{
    const char *rank = stream->rank == UNKNOWN_NUMBER
                           ? ""
                           : profile_sprintf(profile, "rank %" PRId64 " ", stream->rank);
    return profile_sprintf(profile, "%sGPU %" PRId64 " stream %" PRId64, rank, stream->process,
                           stream->number);
}

uint32_t *nsight_threads_commit(run_thread_list *threads, struct profile *profile)
{
    array_sort(threads, compare_threads);
    bool has_mpi_ranks = threads->items[0].identity.rank != UNKNOWN_NUMBER; /* ranks sort first */
    if (!has_mpi_ranks) {
        number_processes(threads);
        array_sort(threads, compare_threads);
    }
    uint32_t *positions = allocate(threads->count, sizeof *positions);
    array_each (thread, threads) {
        if (thread->identity.kind == THREAD_GPU_STREAM)
            thread->identity.label = stream_label(profile, &thread->identity);
        positions[thread->number] = profile_add_thread(profile, thread->identity);
    }
    warn_of_missing_ranks(profile, 0);
    return positions;
}
