#include "findings/course.h"

#include "base/array.h"
#include "base/memory.h"
#include "classify/events.h"
#include "findings/phrase.h"
#include "findings/rules/gpu_idle.h"
#include "findings/rules/growth.h"
#include "findings/rules/serial_ends.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "present/wording.h"
#include "study/study.h"
#include "view/time_axis.h"
#include "view/timeline.h"

#include <math.h>
#include <stdlib.h>

enum { COLUMNS = 100, RECORDS_FOR_A_PROBE = 8, MOST_PROBES = 32 };

static uint32_t probes_of(const struct course *course)
{
    if (course->timeline->times->record_count <= COURSE_RECORDS)
        return EVERY_RECORD;
    size_t probes = COURSE_RECORDS / RECORDS_FOR_A_PROBE / COLUMNS / course->threads.count;
    return probes < 1 ? 1 : probes > MOST_PROBES ? MOST_PROBES : (uint32_t)probes;
}

void course_read(const struct course *course, uint32_t worker, struct time_pieces *pieces)
{
    pieces->list.count = 0;
    time_pieces_add(pieces, course->timeline, course->threads.items[worker], course->axis,
                    probes_of(course));
}

bool course_is_useful(const struct course *course, uint32_t slot)
{
    struct account account = {.activity = timeline_standing_at(course->timeline, slot).activity};
    return sieve_passes((struct sieve){.activities = OF_USEFUL}, &account);
}

double course_useful(const struct course *course, uint32_t worker, uint32_t first, uint32_t end)
{
    double sum = 0;
    for (uint32_t column = first; column < end; column++)
        sum += course->useful[(size_t)worker * COLUMNS + column];
    return sum;
}

const char *course_label(const struct course *course, uint32_t worker)
{
    return profile_thread(course->timeline->run->loaded, course->threads.items[worker]).label;
}

uint32_t course_subject(const struct course *course, uint32_t slot)
{
    uint32_t owner = timeline_standing_at(course->timeline, slot).owner;
    return owner ? owner : timeline_name_at(course->timeline, slot).label;
}

const char *course_word_columns(struct inquiry *inquiry, const struct course *course,
                                uint32_t first, uint32_t end)
{
    int64_t step = (course->axis.range.to - course->axis.range.from) / (COLUMNS / 2);
    char *from = wording_of_moment(axis_column(course->axis, first).from, step);
    char *to = wording_of_moment(axis_column(course->axis, end - 1).to, step);
    const char *text = phrase(inquiry, "from about %s to %s", from, to);
    free(from);
    free(to);
    return text;
}

static size_t count_records(const struct course *course, uint32_t worker)
{
    struct track track = timeline_track(course->timeline, course->threads.items[worker]);
    return track_seek(&track, 0, track.count, course->axis.range.to) -
           track_seek(&track, 0, track.count, course->axis.range.from);
}

static void measure(struct course *course, struct study *study)
{
    const struct times *times = course->timeline->times;
    struct time_pieces pieces = {0};
    double busy = 0;
    double records = 0;
    course->useful = allocate(course->threads.count * COLUMNS, sizeof *course->useful);
    course->waiting = allocate(COLUMNS, sizeof *course->waiting);
    for (uint32_t worker = 0;
         worker < course->threads.count && study_goes_on(study, "summing up", -1); worker++) {
        course_read(course, worker, &pieces);
        array_each (piece, &pieces.list) {
            busy += piece->length;
            if (course_is_useful(course, piece->slot))
                course->useful[(size_t)worker * COLUMNS + piece->column] += piece->length;
            else
                course->waiting[piece->column] += piece->length;
        }
        records += (double)count_records(course, worker);
    }
    if (times->are_samples || times->are_apart)
        course->grain = busy / fmax(records, 1);
    if (pieces.are_estimates)
        course->grain =
            fmax(course->grain, (double)(course->axis.range.to - course->axis.range.from) /
                                    COLUMNS / probes_of(course));
    array_free(&pieces.list);
}

static void list_workers(struct course *course)
{
    const struct timeline *timeline = course->timeline;
    array_each (thread, &timeline->lanes.first_threads)
        if (profile_thread(timeline->run->loaded, *thread).kind != THREAD_GPU_STREAM)
            array_push(&course->threads, *thread);
}

void course_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->loaded;
    if (!profile->times.reader || profile->threads.count < 2 || !survey->measures_effort)
        return;
    struct course course = {timeline_new(survey->run, (struct timeline_naming){false, AT_OWN_CODE},
                                         profile->times.record_count <= COURSE_RECORDS),
                            .axis.columns = COLUMNS};
    course.axis.range = timeline_within(course.timeline, inquiry->study->interval->range);
    list_workers(&course);
    bool is_long_enough = course.axis.range.to - course.axis.range.from >= COLUMNS;
    /* A caveat says that the lanes do not share a clock. */
    if (is_long_enough && course.threads.count > 1 && !profile->times.caveat) {
        measure(&course, inquiry->study);
        growth_find(inquiry, &course);
        serial_ends_find(inquiry, &course);
    }
    if (is_long_enough)
        gpu_idle_find(inquiry, &course);
    free(course.useful);
    free(course.waiting);
    array_free(&course.threads);
    timeline_free(course.timeline);
}
