/* A run's lanes over time, with a name for each place that they stay at. Slots are those of the
 * run's own tree, after hiding. Failures are left as the run's trouble. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "study/run.h"
#include "study/threads/lanes.h"

/* Besides a depth: the innermost frame; or the user's procedure, and the routine that it waits in.
 */
enum { AT_ANY_DEPTH = -1, AT_OWN_CODE = -2 };

struct timeline_naming {
    bool by_activity;
    int32_t depth;
};

struct timeline_name {
    uint32_t label; /* a procedure or an activity */
    uint32_t activity;
};

struct timeline {
    struct run *run;
    const struct times *times;
    struct time_extent extent;
    struct lanes lanes;     /* of the selection; GPU streams count as workers */
    struct buckets threads; /* by lane */
    bool has_lane_per_rank; /* so that a rank's label is enough */

    struct timeline_naming naming;
    uint32_t *destinations;      /* by the loaded profile's slot; NULL if nothing is hidden */
    uint32_t *charges;           /* by slot: the ledger's for its frame, or NO_ID */
    struct timeline_name *names; /* by charge */
    int32_t deepest;
};

/* The run has times, and outlives it. `thorough` is for the survey. */
struct timeline *timeline_new(struct run *run, struct timeline_naming naming, bool thorough);
void timeline_free(struct timeline *timeline);
void timeline_rename(struct timeline *timeline, struct timeline_naming naming);

static inline uint32_t timeline_count_lanes(const struct timeline *timeline)
{
    return (uint32_t)timeline->lanes.first_threads.count;
}

/* The part of a range in which the run went on; never empty. */
struct time_range timeline_within(const struct timeline *timeline, struct time_range range);

/* Of a slot that a stretch is at. */
static inline struct timeline_name timeline_name_at(const struct timeline *timeline, uint32_t slot)
{
    return timeline->names[timeline->charges[slot]];
}

static inline struct frame_class timeline_class_at(const struct timeline *timeline, uint32_t slot)
{
    return timeline->run->ledger->charges.items[timeline->charges[slot]].frame_class;
}

/* As short as tells it from the others. */
const char *timeline_lane_text(const struct timeline *timeline, uint32_t lane);
const char *timeline_label_text(const struct timeline *timeline, uint32_t label);
/* The frame, at or above the slot, that gives it its name. */
uint32_t timeline_naming_frame(const struct timeline *timeline, uint32_t slot);

/* One thread's stretches. Opening another thread's ends it. */
struct track {
    const struct timeline *timeline;
    uint32_t thread;
    size_t count;
};

struct track timeline_track(const struct timeline *timeline, uint32_t thread);
struct time_span track_at(const struct track *track, size_t position);
/* The first from `low` up to `high` that ends after the moment, or `high`. */
size_t track_seek(const struct track *track, size_t low, size_t high, int64_t moment);

struct segment {
    struct time_range when;
    uint32_t label;
};

typedef ARRAY(struct segment) segment_list;

/* A lane's stretches within the range, joined where they touch and have one name. They are in the
 * order of their starts, and overlap only where the lane has several threads. */
segment_list timeline_segments(const struct timeline *timeline, uint32_t lane,
                               struct time_range range);
