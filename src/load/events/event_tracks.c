#include "load/events/event_tracks.h"

#include "base/array.h"
#include "base/index.h"
#include "base/scan.h"
#include "model/profile.h"

#include <stddef.h>
#include <string.h>

static bool is_prefix_and_number(const char *name, const char *prefix)
{
    uint64_t number;
    return scan_literal(&name, prefix) && scan_decimal(&name, &number) && !*name;
}

/* Beside a device's streams, JAX and TensorFlow add tracks such as "XLA Ops" and "Steps", which
 * repeat the streams' work. */
static enum track_type type_on_xla_device(const char *thread_name)
{
    return !*thread_name || starts_with(thread_name, "Stream") ? TRACK_STREAM : TRACK_DERIVED;
}

static enum track_type classify_track(const struct event_file *file,
                                      const struct event_track *track)
{
    const char *process = event_file_process_name(file, track);
    if (strstr(process, "/device:GPU:"))
        return type_on_xla_device(event_file_text(file, track->thread_name));
    if (is_prefix_and_number(process, "GPU"))
        return TRACK_STREAM;
    if (strcmp(process, "COPY") == 0)
        return TRACK_COPIES;
    if (strcmp(process, "CPU HIP API") == 0 || strcmp(process, "CPU HSA API") == 0)
        return TRACK_GPU_CALLS;
    return TRACK_PLAIN;
}

void event_tracks_set_slice_types(struct event_file *file)
{
    array_each (track, &file->tracks) {
        enum track_type track_type = classify_track(file, track);
        if (track_type == TRACK_PLAIN)
            continue;
        array_each (slice, &track->slices) {
            struct slice_kind kind = file->kinds.items[slice->kind];
            kind.track_type = track_type;
            slice->kind = index_intern(&file->kind_index, &file->kinds, &kind, procedure);
        }
    }
}

/* rocprof has a pseudo-process for each API, and lists a thread under every API that it called. So
 * a track of HSA calls or markers is a repeat if its thread also has a track of HIP calls. */
static bool repeats_hip_track(struct event_file *file, const struct event_track *track)
{
    const char *process = event_file_process_name(file, track);
    if (strcmp(process, "CPU HSA API") != 0 && strcmp(process, "Markers and Ranges") != 0)
        return false;
    struct event_track hip_track = {.process = file->hip_process, .thread = track->thread};
    return hip_track.process &&
           index_lookup(&file->track_index, file->tracks.items, sizeof hip_track, &hip_track,
                        offsetof(struct event_track, thread_name), NO_ID) != NO_ID;
}

/* With --log_async, VizTracer gives each asyncio task a track, while the real thread shows the
 * event loop running it. */
static bool is_asyncio_task(const struct event_file *file, const struct event_track *track)
{
    const char *name = event_file_text(file, track->thread_name);
    return file->producer == PRODUCER_VIZTRACER &&
           (is_prefix_and_number(name, "Task-") || strcmp(name, "Task") == 0);
}

/* PyTorch runs the backward pass and Gloo's collectives on separate threads, while the calling
 * thread waits. Such a thread is recognised by its name or, since older versions do not name
 * it, by its outermost slices. */
static bool works_for_main_thread(const struct event_file *file, const struct event_track *track,
                                  const struct profile *profile)
{
    if (file->producer != PRODUCER_PYTORCH || track->thread == track->process)
        return false;
    if (strstr(event_file_text(file, track->thread_name), "pt_autograd"))
        return true;
    double total_time = 0;
    double delegated_time = 0;
    int64_t outermost_end = INT64_MIN;
    array_each (slice, &track->slices) {
        if (slice->start < outermost_end)
            continue;
        outermost_end = slice->end;
        const char *name = profile_text(profile, profile->procedures.items[slice->procedure].name);
        total_time += (double)(slice->end - slice->start);
        if (starts_with(name, "autograd::engine::evaluate_function") || starts_with(name, "gloo:"))
            delegated_time += (double)(slice->end - slice->start);
    }
    /* The threshold is high because a thread that trains on the CPU spends about two thirds of its
     * time in its own backward pass. */
    return delegated_time > 0.9 * total_time;
}

bool event_track_repeats_another(struct event_file *file, const struct event_track *track,
                                 const struct profile *profile)
{
    return repeats_hip_track(file, track) || is_asyncio_task(file, track) ||
           works_for_main_thread(file, track, profile);
}
