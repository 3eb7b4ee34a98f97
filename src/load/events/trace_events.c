#include "load/events/trace_events.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/index.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "load/events/event_file.h"
#include "load/events/event_threads.h"
#include "load/events/event_tracks.h"
#include "load/events/slice_kinds.h"
#include "load/events/slice_pairs.h"
#include "load/events/slice_times.h"
#include "load/file_queue.h"
#include "load/json_scan.h"
#include "load/slices/slice_tree.h"
#include "load/text.h"
#include "model/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What has been read from all files of the run so far. */
struct collector {
    struct load *load;
    struct slice_tree tree;
    struct event_threads threads;
};

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static bool starts_with_tokens(const char *text, char first, char second)
{
    text = skip_space(text);
    return *text == first && *skip_space(text + 1) == second;
}

/* Also accepts JSON after a banner, so that the reader can explain what is wrong. */
static bool probe(const struct head *head)
{
    return starts_with_tokens(head->text, '{', '"') || starts_with_tokens(head->text, '[', '{') ||
           json_text_has_key(head->text, "\"traceEvents\"");
}

static bool holds_events(const char *path)
{
    struct error ignored = {0};
    struct input input = input_for_path(path, &ignored, NULL);
    const char *text = (const char *)input_peek(&input).at;
    bool holds = json_text_has_key(text, "\"traceEvents\"") || json_text_has_key(text, "\"ph\"");
    input_close(&input);
    return holds;
}

static void list_traces(const struct directory *directory, path_list *files)
{
    path_list all = {0};
    list_files_matching(&all, directory, "*.json");
    /* JAX can write its HOST.trace.json.gz a second time, for Perfetto. That copy is skipped. */
    bool has_host_trace = false;
    array_each (path, &all)
        has_host_trace |= ends_with(*path, ".trace.json.gz");
    array_each (path, &all)
        if (!(has_host_trace && strcmp(path_basename(*path), "perfetto_trace.json.gz") == 0) &&
            holds_events(*path))
            array_push(files, format_text("%s", *path));
    string_list_free(&all);
}

/* JAX and TensorFlow write each recording into plugins/profile/DATE under the folder given. So if
 * the folder itself has no traces, and exactly one such recording, that recording is listed. */
static void find(const struct directory *directory, path_list *files)
{
    size_t old_count = files->count;
    list_traces(directory, files);
    char *plugin = path_join(directory->path, "plugins/profile");
    path_list recordings = {0};
    if (files->count == old_count && path_list_matching(&recordings, plugin, "*") == 1) {
        struct directory recording = directory_read(recordings.items[0]);
        list_traces(&recording, files);
        directory_free(&recording);
    }
    string_list_free(&recordings);
    free(plugin);
}

static bool is_gpu_stream(const struct profile *profile, const slice_list *slices)
{
    array_each (slice, slices)
        if (!profile->procedures.items[slice->procedure].is_gpu_operation)
            return false;
    return true;
}

static void warn_of_left_out(struct profile *profile, const char *file_name, uint64_t count,
                             const char *why)
{
    if (count)
        profile_warn(profile, "%s: %" PRIu64 " of its slices %s left out for %s", file_name, count,
                     count == 1 ? "is" : "are", why);
}

static void add_tracks(struct collector *collector, struct event_file *file, size_t input)
{
    bool lists_children_first =
        file->producer == PRODUCER_CLANG || file->producer == PRODUCER_VIZTRACER;
    uint32_t *threads = allocate(file->tracks.count, sizeof *threads);
    collector->tree.launches.count = 0;
    for (size_t at = 0; at < file->tracks.count; at++) {
        struct event_track *track = &file->tracks.items[at];
        if (!track->slices.count)
            continue;
        bool is_gpu = is_gpu_stream(collector->load->profile, &track->slices);
        /* Of two slices with the same times, the parent must have the lower position. */
        if (lists_children_first)
            array_each (slice, &track->slices)
                slice->position = UINT32_MAX - slice->position;
        if (!is_gpu)
            slices_sort(&track->slices);
        threads[at] =
            event_threads_add(&collector->threads, collector->load, input, file, track, is_gpu);
        slice_tree_nest(&collector->tree, &track->slices, threads[at]);
    }
    for (size_t at = 0; at < file->tracks.count; at++)
        slice_tree_place_operations(&collector->tree, &file->tracks.items[at].slices, threads[at]);
    free(threads);
}

static void add_file(struct collector *collector, struct event_file *file, size_t input)
{
    struct load *load = collector->load;
    map_free(&file->links);
    slice_pairs_join(file);
    event_tracks_set_slice_types(file);
    slice_kinds_resolve(file, load->profile);
    event_threads_start_file(&collector->threads, load, input, file, slice_times_correct(file));
    const char *name = load->inputs[input].name;
    warn_of_left_out(load->profile, name, file->missing_start_count,
                     "a \"ts\" that is missing or 0");
    warn_of_left_out(load->profile, name, file->missing_length_count,
                     "a missing or negative \"dur\"");
    add_tracks(collector, file, input);
}

static bool commit(struct collector *collector)
{
    struct load *load = collector->load;
    if (!collector->threads.all.count)
        return fail(load->error,
                    "%s: none of its trace events is a slice with a length (X, or B and E)",
                    load->inputs->name);
    slice_tree_add_metrics(&collector->tree);
    uint32_t *threads =
        event_threads_commit(&collector->threads, load->profile, &collector->tree.merger.times);
    bool committed = slice_tree_commit(&collector->tree, threads, load->error);
    free(threads);
    return committed;
}

static bool load_events(struct load *load)
{
    struct collector collector = {load, .tree.merger.profile = load->profile};
    struct file_queue *queue = file_queue_open(load, NULL);
    for (struct input *input; (input = file_queue_next(queue));) {
        struct event_file file;
        if (event_file_read(&file, load, input))
            add_file(&collector, &file, file_queue_position(queue));
        event_file_free(&file);
    }
    bool loaded = file_queue_close(queue) && commit(&collector);
    slice_tree_free(&collector.tree);
    event_threads_free(&collector.threads);
    return loaded;
}

const struct loader trace_events_loader = {"trace-events", probe, load_events, .find = find};
