#include "findings/rules/gpu_idle.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/memory.h"
#include "findings/course.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "model/profile.h"
#include "model/time/times.h"
#include "study/study.h"
#include "study/threads/crew.h"
#include "view/time_axis.h"
#include "view/timeline.h"

#include <math.h>
#include <stdlib.h>

typedef ARRAY(struct time_range) range_list;

/* Nanoseconds, summed over the processes that use a GPU. */
struct idleness {
    uint32_t processes;
    double watched, idle;
    double meanwhile;     /* the CPU threads' time, with at least one thread for each gap */
    double *by_procedure; /* of that */
};

static double length_of(const range_list *ranges)
{
    double sum = 0;
    array_each (range, ranges)
        sum += (double)(range->to - range->from);
    return sum;
}

/* The whole axis; or for a large trace a part of each column, shifted so as not to keep step with
 * a loop. */
static range_list windows_of(const struct course *course)
{
    const double golden = 0.6180339887498949;
    double part = fmin(1, COURSE_RECORDS / (double)course->timeline->times->record_count);
    range_list windows = {0};
    for (uint32_t column = 0; column < course->axis.columns; column++) {
        struct time_range when = axis_column(course->axis, column);
        double spare = (double)(when.to - when.from) * (1 - part);
        int64_t before = (int64_t)(spare * fmod(column * golden, 1));
        array_push(&windows,
                   (struct time_range){when.from + before, when.to - ((int64_t)spare - before)});
    }
    return windows;
}

/* What is left of ranges in order without the thread's work. Frees them. */
static range_list without_work(range_list ranges, const struct track *track)
{
    range_list left = {0};
    size_t at = 0;
    array_each (range, &ranges) {
        int64_t from = range->from;
        at = track_seek(track, at, track->count, from);
        for (size_t next = at; next < track->count && from < range->to; next++) {
            struct stretch stretch = track_at(track, next);
            if (stretch.when.from >= range->to)
                break;
            if (stretch.slot == TOTAL_SLOT)
                continue;
            if (stretch.when.from > from)
                array_push(&left, (struct time_range){from, stretch.when.from});
            from = stretch.when.to > from ? stretch.when.to : from;
        }
        if (from < range->to)
            array_push(&left, (struct time_range){from, range->to});
    }
    array_free(&ranges);
    return left;
}

/* A pool's threads that wait for work say nothing about why the GPU does. Returns the sum. */
static double add_meanwhile(struct idleness *idleness, const range_list *gaps,
                            const struct track *track, bool is_main)
{
    double sum = 0;
    size_t at = 0;
    array_each (gap, gaps) {
        at = track_seek(track, at, track->count, gap->from);
        for (size_t next = at; next < track->count; next++) {
            struct stretch stretch = track_at(track, next);
            if (stretch.when.from >= gap->to)
                break;
            if (stretch.slot == TOTAL_SLOT)
                continue;
            struct timeline_name name = timeline_name_at(track->timeline, stretch.slot);
            if (!is_main && (name.activity == ACTIVITY_THREADING || name.activity == ACTIVITY_IDLE))
                continue;
            double length = (double)time_overlap(stretch.when, *gap);
            idleness->by_procedure[name.label] += length;
            sum += length;
        }
    }
    return sum;
}

static bool is_stream(const struct timeline *timeline, uint32_t thread)
{
    return profile_thread(timeline->run->loaded, thread).kind == THREAD_GPU_STREAM;
}

/* `lanes` are those of one process. */
static void watch(struct idleness *idleness, const struct course *course, struct ids lanes)
{
    const struct timeline *timeline = course->timeline;
    const uint32_t *threads = timeline->lanes.first_threads.items;
    range_list gaps = windows_of(course);
    double watched = length_of(&gaps);
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (!is_stream(timeline, threads[lanes.at[i]]))
            continue;
        struct track track = timeline_track(timeline, threads[lanes.at[i]]);
        gaps = without_work(gaps, &track);
    }
    double idle = length_of(&gaps);
    if (idle < watched) {
        double meanwhile = 0;
        for (uint32_t i = 0; i < lanes.count; i++) {
            uint32_t thread = threads[lanes.at[i]];
            if (is_stream(timeline, thread))
                continue;
            struct track track = timeline_track(timeline, thread);
            meanwhile +=
                add_meanwhile(idleness, &gaps, &track, crew_roles(timeline->run)[thread].is_main);
        }
        idleness->processes++;
        idleness->watched += watched;
        idleness->idle += idle;
        idleness->meanwhile += fmax(meanwhile, idle);
    }
    array_free(&gaps);
}

/* Without ranks, a trace may give each GPU a process of its own, so all count as one. */
static struct buckets lanes_by_process(const struct timeline *timeline)
{
    const struct profile *profile = timeline->run->loaded;
    id_list processes = {0};
    array_each (thread, &timeline->lanes.first_threads) {
        struct thread identity = profile_thread(profile, *thread);
        bool has_rank = identity.rank != UNNUMBERED || identity.file;
        array_push(&processes, has_rank ? crew_roles(timeline->run)[*thread].group + 1 : 0);
    }
    struct buckets lanes = buckets_build(processes.items, processes.count, sizeof(uint32_t), 0,
                                         profile->threads.count + 1);
    array_free(&processes);
    return lanes;
}

static const char *word_meanwhile(struct inquiry *inquiry, struct idleness *idleness)
{
    const double least = 0.1;
    const char *text = "";
    double recorded = 0;
    for (size_t at = 0; at < inquiry->survey->run->profile->procedures.count; at++)
        recorded += idleness->by_procedure[at];
    for (int told = 0; told < 2; told++) {
        uint32_t procedure = inquiry_costliest(inquiry, idleness->by_procedure);
        double share = idleness->by_procedure[procedure] / idleness->meanwhile;
        if (!procedure || share < (told ? least : WORTH_TELLING))
            break;
        text = phrase(inquiry, told ? "%s and %s in %s" : "%s Meanwhile the CPU spends %s in %s",
                      text, phrase_percent(inquiry, share), phrase_name(inquiry, procedure));
        idleness->by_procedure[procedure] = 0;
    }
    bool is_blind = recorded < idleness->meanwhile / 2;
    return phrase(inquiry, "%s%s%s", text, *text ? "." : "",
                  is_blind ? " For most of that time, the trace shows nothing on the CPU."
                  : *text  ? ""
                           : " Meanwhile the CPU's time is spread over many small procedures.");
}

static void tell(struct inquiry *inquiry, const struct course *course, struct idleness *idleness)
{
    uint32_t procedure = inquiry_costliest(inquiry, idleness->by_procedure);
    if (idleness->by_procedure[procedure] < WORTH_TELLING * idleness->meanwhile)
        procedure = NO_PROCEDURE;
    struct finding finding = inquiry_finding(inquiry, FINDING_GPU, procedure, (struct place){0});
    finding.share = idleness->idle / idleness->watched;
    finding.text =
        phrase(inquiry, "%s for %s%s of the time.%s",
               idleness->processes > 1 ? "An average rank leaves its GPU idle" : "The GPU is idle",
               finding.share >= 0.995                                   ? "over "
               : course->timeline->times->record_count > COURSE_RECORDS ? "about "
                                                                        : "",
               phrase_percent(inquiry, finding.share), word_meanwhile(inquiry, idleness));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_TIMELINE, procedure);
    inquiry_tell(inquiry, finding);
}

void gpu_idle_find(struct inquiry *inquiry, const struct course *course)
{
    const struct timeline *timeline = course->timeline;
    /* The threads that are left out may be the very streams that keep it busy. */
    if (course->threads.count == timeline_count_lanes(timeline) ||
        inquiry->study->settings.selection.threads)
        return;
    struct idleness idleness = {
        .by_procedure = allocate(timeline->run->profile->procedures.count, sizeof(double))};
    struct buckets lanes = lanes_by_process(timeline);
    for (uint32_t process = 0; process <= timeline->run->loaded->threads.count; process++)
        if (buckets_get(&lanes, process).count && study_goes_on(inquiry->study, "summing up", -1))
            watch(&idleness, course, buckets_get(&lanes, process));
    if (idleness.idle > idleness.watched / 2)
        tell(inquiry, course, &idleness);
    buckets_free(&lanes);
    free(idleness.by_procedure);
}
