/* A run's lanes over time, with a name for each slot that they spend time in. Slots are those of
 * the run's own tree, after hiding. A failure sets the error of the run's context. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "study/run.h"
#include "study/threads/lanes.h"

/* Special values of timeline_naming.depth. DEPTH_INNERMOST names a slot after its innermost frame.
 * DEPTH_OWN_CODE names it after the user's procedure, or after the library routine if the activity
 * is not compute. GPU work, and work outside the user's procedures, get their innermost frame. */
enum { DEPTH_INNERMOST = -1, DEPTH_OWN_CODE = -2 };

struct timeline_naming {
    bool by_activity; /* a slot is named after its activity, and `depth` is ignored */
    int32_t depth;    /* of the frame on a slot's stack that names it; 0 is the outermost */
};

struct timeline_name {
    uint32_t label; /* a procedure, or an activity if the naming is `by_activity` */
    uint32_t activity;
};

struct timeline {
    struct run *run;
    const struct times *times;
    struct time_extent extent;
    struct lanes lanes; /* of the selected threads; with PER_WORKER, GPU streams get lanes too */
    struct buckets threads; /* each lane's threads */
    bool has_lane_per_rank; /* each rank has one lane, so the rank alone labels it */

    struct timeline_naming naming;
    /* Maps the loaded profile's slots to the run's; NULL if nothing is hidden. */
    uint32_t *destinations;
    uint32_t *charges;           /* by slot: its frame's entry in the ledger, or NO_ID */
    struct timeline_name *names; /* by entry in the ledger */
    int32_t max_depth;           /* of the deepest frame */
};

/* The run must have times, and outlive the timeline. `thorough` reads the whole trace once, which
 * adding up costs needs and drawing does not. */
struct timeline *timeline_new(struct run *run, struct timeline_naming naming, bool thorough);
void timeline_free(struct timeline *timeline);
void timeline_set_naming(struct timeline *timeline, struct timeline_naming naming);

static inline uint32_t timeline_count_lanes(const struct timeline *timeline)
{
    return (uint32_t)timeline->lanes.first_threads.count;
}

/* Clips a range to the length of the run. The result is never empty. */
struct time_range timeline_clip_range(const struct timeline *timeline, struct time_range range);

/* `slot` must come from a span that track_at returned, and must not be TOTAL_SLOT. */
static inline struct timeline_name timeline_name_at(const struct timeline *timeline, uint32_t slot)
{
    return timeline->names[timeline->charges[slot]];
}

static inline struct frame_class timeline_class_at(const struct timeline *timeline, uint32_t slot)
{
    return timeline->run->ledger->charges.items[timeline->charges[slot]].frame_class;
}

/* Returns the lane's name, which is just its rank if `has_lane_per_rank` is set. */
const char *timeline_lane_text(const struct timeline *timeline, uint32_t lane);
const char *timeline_label_text(const struct timeline *timeline, uint32_t label);
/* Returns the frame, at or above the slot, that the slot is named after. When slots are named by
 * activity, returns the frame that DEPTH_OWN_CODE would choose. */
uint32_t timeline_naming_frame(const struct timeline *timeline, uint32_t slot);

/* One thread's spans. Opening another thread's track invalidates it. */
struct track {
    const struct timeline *timeline;
    uint32_t thread;
    size_t count; /* of spans */
};

struct track timeline_track(const struct timeline *timeline, uint32_t thread);
/* Returns a span with its slot in the run's tree. That is TOTAL_SLOT if the time is in no frame. */
struct time_span track_at(const struct track *track, size_t position);
/* Returns the first span from `low` up to `high` that ends after the moment, or else `high`. */
size_t track_seek(const struct track *track, size_t low, size_t high, int64_t moment);

/* A stretch of time that one thread spent under one label. */
struct segment {
    struct time_range when;
    uint32_t label;
};

typedef ARRAY(struct segment) segment_list;

/* Returns a lane's spans within the range, and joins those of one thread that touch and have the
 * same label. They are sorted by their starts, and overlap only where the lane has several
 * threads. */
segment_list timeline_segments(const struct timeline *timeline, uint32_t lane,
                               struct time_range range);
