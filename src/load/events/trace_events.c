/* Trace Event JSON, as PyTorch, rocprof, JAX, clang, uftrace and VizTracer write it. */
#include "load/events/trace_events.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "load/events/event_file.h"
#include "load/events/event_lanes.h"
#include "load/events/event_threads.h"
#include "load/events/slice_kinds.h"
#include "load/events/slice_pairs.h"
#include "load/events/slice_tree.h"
#include "load/file_queue.h"
#include "load/text.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/time/time_store.h"
#include "model/time/time_threads.h"

#include <stdlib.h>
#include <string.h>

struct gathering {
    struct load *load;
    struct merger merger;
    event_thread_list threads;
    bool has_operations;
};

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static bool has_key(const char *text, const char *quoted)
{
    const char *key = strstr(text, quoted);
    return key && *skip_space(key + strlen(quoted)) == ':';
}

static bool starts_like(const char *text, char first, char second)
{
    text = skip_space(text);
    return *text == first && *skip_space(text + 1) == second;
}

/* After a banner too, which the reader has the better words for. */
static bool probe(const struct head *head)
{
    return starts_like(head->text, '{', '"') || starts_like(head->text, '[', '{') ||
           has_key(head->text, "\"traceEvents\"");
}

static bool holds_events(const char *path)
{
    struct error ignored = {0};
    struct input input = input_for(path, &ignored, NULL);
    const char *text = (const char *)input_peek(&input).at;
    bool holds = has_key(text, "\"traceEvents\"") || has_key(text, "\"ph\"");
    input_close(&input);
    return holds;
}

static void find(const char *directory, path_list *files)
{
    path_list all = {0};
    list_files_matching(&all, directory, "*.json");
    array_each (path, &all)
        if (holds_events(*path))
            array_push(files, format_text("%s", *path));
    path_list_free(&all);
}

/* Returns whether any of the kept ones is the CPU's. */
static bool drop_slices(const struct event_file *file, slice_list *slices)
{
    bool has_cpu = false;
    size_t kept = 0;
    array_each (slice, slices) {
        const struct slice_kind *kind = &file->kinds.items[slice->kind];
        if (kind->procedure == NO_PROCEDURE)
            continue;
        has_cpu |= !kind->is_operation;
        slices->items[kept++] = *slice;
    }
    slices->count = kept;
    return has_cpu;
}

static void add_file(struct gathering *gathering, struct event_file *file, size_t input)
{
    slice_pairs_join(file);
    event_lanes_mark_slices(file);
    slice_kinds_resolve(file, gathering->load->profile);
    struct slice_tree tree = {&gathering->merger, file,
                              allocate(file->links.pairs.count + 1, sizeof(uint32_t))};
    map_free(&file->links);
    uint32_t *threads = allocate(file->lanes.count, sizeof *threads);
    for (size_t at = 0; at < file->lanes.count; at++) {
        struct event_lane *lane = &file->lanes.items[at];
        bool is_gpu = !drop_slices(file, &lane->slices);
        if (!lane->slices.count)
            continue;
        threads[at] = (uint32_t)gathering->threads.count;
        event_threads_add(&gathering->threads, gathering->load, input, file, lane, is_gpu);
        if (!is_gpu)
            slice_tree_nest(&tree, &lane->slices, threads[at]);
        gathering->has_operations |= lane->slices.count > 0;
    }
    for (size_t at = 0; at < file->lanes.count; at++)
        slice_tree_place_operations(&tree, &file->lanes.items[at].slices, threads[at]);
    free(threads);
    free(tree.launches);
}

/* The values are those of the whole range of time, so the two cannot disagree. */
static bool commit(struct gathering *gathering)
{
    struct load *load = gathering->load;
    struct profile *profile = load->profile;
    if (!gathering->threads.count)
        return fail(load->error,
                    "%s: none of its trace events is a slice with a length (X, or B and E)",
                    load->inputs->name);
    profile_add_metric(profile,
                       (struct metric){"time", "seconds", .description = "on the CPU's threads"});
    if (gathering->has_operations)
        profile_add_metric(
            profile,
            (struct metric){"gpu time", "seconds",
                            .description = "of kernels and copies, under what launched them"});
    uint32_t *threads = event_threads_commit(&gathering->threads, profile);
    uint32_t *slots = merger_commit_shape(&gathering->merger);
    if (profile_within_limits(profile)) {
        time_store_renumber(&gathering->merger.times, slots, threads, gathering->threads.count);
        time_store_commit(&gathering->merger.times, profile);
    }
    free(slots);
    free(threads);
    return !profile_within_limits(profile) || time_threads_fill(profile, load->error);
}

static bool load_events(struct load *load)
{
    struct gathering gathering = {load, .merger.profile = load->profile};
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue));) {
        struct event_file file;
        if (event_file_read(&file, load, input))
            add_file(&gathering, &file, file_queue_position(queue));
        event_file_free(&file);
    }
    bool loaded = file_queue_close(queue) && commit(&gathering);
    merger_free(&gathering.merger);
    array_free(&gathering.threads);
    return loaded;
}

const struct loader trace_events_loader = {"trace-events", probe, load_events, .find = find};
