#include "load/nsight/exports.h"

#include "base/array.h"
#include "base/error.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/progress.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/nsight/calls.h"
#include "load/nsight/database.h"
#include "load/nsight/nsight_file.h"
#include "load/nsight/nsight_threads.h"
#include "load/nsight/operations.h"
#include "load/nsight/report.h"
#include "load/nsight/samples.h"
#include "load/rank_files.h"
#include "load/slices/slice_tree.h"
#include "model/profile.h"
#include "model/time/time_store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What has been read from all files of the run so far. */
struct collector {
    struct load *load;
    struct slice_tree tree;
    run_thread_list threads;
    nsight_sample_list samples;
    int64_t first_start;         /* the first file's start, in Unix nanoseconds, or NO_NUMBER */
    size_t syscall_only_threads; /* these threads are left out */
    uint64_t ranges_across_threads;
    bool has_opaque_cuda_graphs; /* a CUDA graph was recorded without its kernels */
};

/* Each file's times count from the start of its own recording, so they are shifted to a common
 * clock. Returns false if the file lacks its start date. */
static bool align_clock(struct collector *collector, struct nsight_file *file)
{
    int64_t start = NO_NUMBER;
    sqlite3_stmt *rows =
        database_select(&file->database, "TARGET_INFO_SESSION_START_TIME", "utcEpochNs");
    while (database_next(&file->database, rows))
        start = row_number(rows, 0);
    if (start <= 0 || start > MAX_FIXED_POINT / 2)
        return false;
    if (collector->first_start == NO_NUMBER)
        collector->first_start = start;
    file->time_offset = start - collector->first_start;
    return true;
}

static void build_tree(struct slice_tree *tree, struct nsight_file *file)
{
    tree->launches.count = 0;
    array_each (track, &file->tracks)
        if (track->device == NO_NUMBER)
            slice_tree_nest(tree, &track->slices, track->thread);
    array_each (track, &file->tracks) {
        slice_tree_place_operations(tree, &track->slices, track->thread);
        array_free(&track->slices);
    }
}

static bool add_file(struct collector *collector, struct nsight_file *file, size_t input)
{
    struct load *load = collector->load;
    size_t old_thread_count = collector->threads.count;
    size_t old_sample_count = collector->samples.count;
    bool has_date = align_clock(collector, file);
    collector->syscall_only_threads += nsight_read_calls(file);
    collector->ranges_across_threads += file->cross_thread_ranges;
    collector->has_opaque_cuda_graphs |= nsight_read_operations(file);
    nsight_read_samples(file, &collector->tree.merger, &collector->samples);
    const char *host = nsight_read_host(file);
    nsight_threads_add(&collector->threads, file, input, host);
    if (collector->threads.count == old_thread_count)
        fail(load->error,
             "%s: this export has no CUDA, NVTX, MPI or system calls and no samples; record them "
             "with: nsys profile -t cuda,nvtx,mpi",
             file->database.name);
    if (failed(load->error))
        return false;

    for (size_t at = old_sample_count; at < collector->samples.count; at++)
        collector->samples.items[at].track =
            file->tracks.items[collector->samples.items[at].track].thread;
    build_tree(&collector->tree, file);
    if (has_date) {
        rank_file_set_host(load, input, host);
        rank_file_add_time_range(load, input, collector->first_start + file->time.from,
                                 collector->first_start + file->time.to);
    }
    if (file->bad_time_count)
        profile_warn(load->profile,
                     "%s: %" PRIu64 " of its rows have no usable times, and are left out",
                     file->database.name, file->bad_time_count);
    return true;
}

static void add_samples(struct collector *collector)
{
    struct profile *profile = collector->load->profile;
    uint32_t metric = profile_add_metric(
        profile, (struct metric){"samples", .description = "of the CPU, with their stacks",
                                 .period = 1, .is_sampled = true});
    bool has_slices = false;
    array_each (thread, &collector->threads)
        has_slices |= thread->has_slices;
    if (has_slices)
        profile->times.first_count_metric = metric;
    else
        profile->default_metric = metric;
    array_each (sample, &collector->samples)
        time_store_add(
            &collector->tree.merger.times, sample->track,
            (struct time_record){sample->time, 1, sample->node, (uint16_t)metric, TIME_SAMPLE});
}

static bool commit(struct collector *collector)
{
    struct profile *profile = collector->load->profile;
    slice_tree_add_metrics(&collector->tree);
    if (collector->samples.count)
        add_samples(collector);
    if (collector->syscall_only_threads)
        profile_add_caveat(
            profile,
            "the system calls of %zu thread%s without any other call or range are left out",
            collector->syscall_only_threads, collector->syscall_only_threads == 1 ? "" : "s");
    if (collector->ranges_across_threads)
        profile_add_caveat(
            profile,
            "NVTX ranges that end on another thread belong to no stack, and are left out: %" PRIu64,
            collector->ranges_across_threads);
    if (collector->has_opaque_cuda_graphs)
        profile_add_caveat(profile,
                           "a CUDA graph is one operation; to see its kernels, record with: "
                           "nsys profile --cuda-graph-trace=node");
    uint32_t *threads = nsight_threads_commit(&collector->threads, profile);
    bool committed = slice_tree_commit(&collector->tree, threads, collector->load->error);
    free(threads);
    return committed;
}

/* Returns the export paths, plain and gzipped, of the reports among the inputs. An input with such
 * a path is skipped, so that the same data is not read twice. */
static struct names list_exports_of_reports(const struct load *load)
{
    struct names exports = {0};
    for (size_t at = 0; at < load->input_count; at++) {
        const char *path = load->inputs[at].path;
        if (!ends_with(path, ".nsys-rep") && !ends_with(path, ".qdrep"))
            continue;
        char *export = nsight_export_path(path);
        char *gzipped = format_text("%s.gz", export);
        names_add(&exports, export, strlen(export));
        names_add(&exports, gzipped, strlen(gzipped));
        free(export);
        free(gzipped);
    }
    return exports;
}

bool nsight_load_exports(struct load *load)
{
    struct collector collector = {load, .tree.merger.profile = load->profile,
                                  .first_start = NO_NUMBER};
    struct names duplicates = list_exports_of_reports(load);
    for (size_t at = 0; at < load->input_count &&
                        progress_report(load->options->progress, "reading",
                                        (double)at / (double)load->input_count, load->error);
         at++) {
        struct input *input = &load->inputs[at];
        if (names_find(&duplicates, input->path, strlen(input->path)))
            continue;
        struct nsight_file file;
        if (nsight_file_open(&file, load, input))
            add_file(&collector, &file, at);
        nsight_file_free(&file);
    }
    bool loaded = !failed(load->error) && commit(&collector);
    names_free(&duplicates);
    slice_tree_free(&collector.tree);
    array_free(&collector.threads);
    array_free(&collector.samples);
    return loaded;
}
