#include "view/timeline.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "model/code.h"
#include "model/flows.h"
#include "model/profile.h"
#include "model/time/range.h"
#include "model/time/times.h"
#include "model/tree.h"
#include "study/ledger.h"
#include "study/threads/run_cache.h"

#include <stdlib.h>

/* Groups the selected threads as --per says. If that gives no lane, as when only helpers are
 * selected, each thread gets its own. */
static struct lanes make_lanes(struct run *run)
{
    const struct profile *profile = run->loaded;
    enum per per = run->context->per;
    struct worker_role *roles =
        per == PER_THREAD ? NULL : duplicate(run_roles(run), profile->threads.count, sizeof *roles);
    for (uint32_t thread = 0; per == PER_WORKER && thread < profile->threads.count; thread++)
        roles[thread].is_worker |= profile_thread(profile, thread).kind == THREAD_GPU_STREAM;
    struct lanes lanes = lanes_make(profile, roles, &run->selected, per);
    free(roles);
    if (lanes.first_threads.count)
        return lanes;
    lanes_free(&lanes);
    return lanes_make(profile, NULL, &run->selected, PER_THREAD);
}

static uint32_t *find_destinations(const struct run *run)
{
    const struct profile *profile = run->profile;
    while (profile && !profile->flows)
        profile = profile->origin;
    return profile ? flows_destinations(profile->flows, &run->loaded->tree) : NULL;
}

struct timeline *timeline_new(struct run *run, struct timeline_naming naming, bool thorough)
{
    const struct times *times = &run->loaded->times;
    struct timeline *timeline = allocate(1, sizeof *timeline);
    *timeline = (struct timeline){run, times, .lanes = make_lanes(run),
                                  .destinations = find_destinations(run)};
    times->reader->scan(times->state, thorough, &timeline->extent, *run->context->progress,
                        run->context->error);
    timeline->threads = buckets_build(timeline->lanes.of_thread, run->loaded->threads.count,
                                      sizeof(uint32_t), 0, timeline_count_lanes(timeline));
    timeline->has_lane_per_rank =
        timeline->lanes.first_threads.count > 1 && lanes_are_ranks(&timeline->lanes, run) &&
        profile_thread(run->loaded, timeline->lanes.first_threads.items[0]).rank != UNKNOWN_NUMBER;
    const struct ledger *ledger = run_ledger(run);
    timeline->charges = ledger_charges_by_slot(ledger);
    timeline->names = allocate(ledger->charges.count, sizeof *timeline->names);
    timeline_set_naming(timeline, naming);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    lanes_free(&timeline->lanes);
    buckets_free(&timeline->threads);
    free(timeline->destinations);
    free(timeline->charges);
    free(timeline->names);
    free(timeline);
}

/* Returns the procedure that names a charge under DEPTH_OWN_CODE. A GPU kernel is more informative
 * than the call that launched it. Work outside the user's procedures is named after its innermost
 * frame, or else a program that runs only in libraries would have just one name. */
static uint32_t naming_procedure(const struct profile *profile, const struct charge *charge)
{
    struct frame_class frame_class = charge->frame_class;
    const struct procedure *procedure = &profile->procedures.items[charge->procedure];
    if (procedure->is_gpu_operation || procedure->activity_hint == ACTIVITY_GPU)
        return charge->procedure;
    if (frame_class.routine && frame_class.activity != ACTIVITY_COMPUTE)
        return frame_class.routine;
    return frame_class.owner ? frame_class.owner : charge->procedure;
}

void timeline_set_naming(struct timeline *timeline, struct timeline_naming naming)
{
    const struct profile *profile = timeline->run->profile;
    const struct ledger *ledger = timeline->run->ledger;
    timeline->naming = naming;
    id_list ancestors = {0};
    for (uint32_t at = 0; at < ledger->charges.count; at++) {
        const struct charge *charge = &ledger->charges.items[at];
        while (ancestors.count && ledger->charges.items[array_last(&ancestors)].end <= at)
            ancestors.count--;
        int32_t depth = (int32_t)ancestors.count;
        struct timeline_name name = {charge->procedure, charge->frame_class.activity};
        if (naming.by_activity)
            name.label = name.activity;
        else if (naming.depth == DEPTH_OWN_CODE)
            name.label = naming_procedure(profile, charge);
        else if (naming.depth >= 0 && depth > naming.depth)
            name = timeline->names[array_last(&ancestors)];
        timeline->names[at] = name;
        timeline->max_depth = depth > timeline->max_depth ? depth : timeline->max_depth;
        array_push(&ancestors, at);
    }
    array_free(&ancestors);
}

struct time_range timeline_clip_range(const struct timeline *timeline, struct time_range range)
{
    range = time_intersection(range, (struct time_range){0, timeline->extent.length});
    range.to = range.to > range.from ? range.to : range.from + 1;
    return range;
}

const char *timeline_lane_text(const struct timeline *timeline, uint32_t lane)
{
    struct lanes lanes = timeline->lanes;
    lanes.per = timeline->has_lane_per_rank ? PER_RANK : lanes.per;
    return lanes_label(&lanes, timeline->run->loaded, lane);
}

const char *timeline_label_text(const struct timeline *timeline, uint32_t label)
{
    const struct run *run = timeline->run;
    return timeline->naming.by_activity
               ? classifier_activity_name(run->ledger->classifier, label)
               : profile_text(run->profile, run->profile->procedures.items[label].name);
}

uint32_t timeline_naming_frame(const struct timeline *timeline, uint32_t slot)
{
    const scope_list *tree = &timeline->run->profile->tree;
    const struct charge *charge = &timeline->run->ledger->charges.items[timeline->charges[slot]];
    id_list frames = {0}; /* the innermost first */
    for (uint32_t frame = charge->slot; frame; frame = tree_caller(tree, frame))
        array_push(&frames, frame);
    struct timeline_naming naming = timeline->naming;
    size_t at = 0;
    if (!naming.by_activity && naming.depth != DEPTH_OWN_CODE) {
        bool has_frame_at_depth = naming.depth >= 0 && (size_t)naming.depth < frames.count;
        at = has_frame_at_depth ? frames.count - 1 - (size_t)naming.depth : 0;
    } else {
        uint32_t procedure = naming_procedure(timeline->run->profile, charge);
        while (at + 1 < frames.count && tree->items[frames.items[at]].procedure != procedure)
            at++;
    }
    uint32_t frame = frames.count ? frames.items[at] : TOTAL_SLOT;
    array_free(&frames);
    return frame;
}

struct track timeline_track(const struct timeline *timeline, uint32_t thread)
{
    const struct times *times = timeline->times;
    struct error *error = timeline->run->context->error;
    return (struct track){timeline, thread,
                          failed(error) ? 0
                                        : times->reader->count_spans(times->state, thread, error)};
}

struct time_span track_at(const struct track *track, size_t position)
{
    const struct timeline *timeline = track->timeline;
    const struct times *times = timeline->times;
    struct time_span span = times->reader->span_at(times->state, track->thread, position);
    if (timeline->destinations)
        span.slot = timeline->destinations[span.slot];
    if (timeline->charges[span.slot] == NO_ID)
        span.slot = TOTAL_SLOT;
    return span;
}

size_t track_seek(const struct track *track, size_t low, size_t high, int64_t moment)
{
    const struct times *times = track->timeline->times;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (times->reader->span_at(times->state, track->thread, middle).when.to <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_segments(segment_list *segments, const struct track *track, struct time_range range)
{
    size_t first = segments->count;
    for (size_t at = track_seek(track, 0, track->count, range.from); at < track->count; at++) {
        struct time_span span = track_at(track, at);
        if (span.when.from >= range.to)
            return;
        if (span.slot == TOTAL_SLOT || !time_overlap(span.when, range))
            continue;
        struct segment segment = {time_intersection(span.when, range),
                                  timeline_name_at(track->timeline, span.slot).label};
        struct segment *last = segments->count > first ? &array_last(segments) : NULL;
        if (last && last->label == segment.label && last->when.to == segment.when.from)
            last->when.to = segment.when.to;
        else
            array_push(segments, segment);
    }
}

static int by_start(const void *left, const void *right)
{
    const struct segment *a = left;
    const struct segment *b = right;
    return a->when.from != b->when.from ? COMPARE(a->when.from, b->when.from)
           : a->when.to != b->when.to   ? COMPARE(a->when.to, b->when.to)
                                        : COMPARE(a->label, b->label);
}

segment_list timeline_segments(const struct timeline *timeline, uint32_t lane,
                               struct time_range range)
{
    segment_list segments = {0};
    struct ids threads = buckets_get(&timeline->threads, lane);
    for (uint32_t i = 0; i < threads.count; i++) {
        struct track track = timeline_track(timeline, threads.at[i]);
        add_segments(&segments, &track, range);
    }
    if (threads.count > 1)
        array_sort(&segments, by_start);
    return segments;
}
