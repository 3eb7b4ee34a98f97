#include "findings/rules/serial_ends.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/text.h"
#include "findings/course.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "study/compare/noise.h"
#include "study/study.h"
#include "view/time_axis.h"
#include "view/timeline.h"

#include <math.h>
#include <stdlib.h>

/* Of the one worker's time: the most that an average other may have, and that all may have. */
static const double stray = 0.02, all_strays = 0.25;

struct solo {
    uint32_t worker;
    uint32_t first, end; /* columns */
    double work;
};

struct column {
    uint32_t top; /* the worker with the most */
    double most, all;
};

static struct column column_of_course(const struct course *course, uint32_t number)
{
    struct column column = {0};
    for (uint32_t worker = 0; worker < course->threads.count; worker++) {
        double useful = course_useful(course, worker, number, number + 1);
        column.top = useful > column.most ? worker : column.top;
        column.most = fmax(column.most, useful);
        column.all += useful;
    }
    return column;
}

static double length_of(const struct course *course, uint32_t first, uint32_t end)
{
    return (double)(axis_column(course->axis, end - 1).to - axis_column(course->axis, first).from);
}

/* The columns from one end of the axis in which a single worker works. All may have a moment of
 * starting up before it, or of shutting down after it. */
static struct solo find_solo(const struct course *course, bool at_start)
{
    enum { MOST_SKIPPED = 10 };
    uint32_t columns = course->axis.columns;
    double allowed = fmin(stray * (double)(course->threads.count - 1), all_strays);
    struct solo best = {0};
    struct solo solo = {0};
    for (uint32_t step = 0; step < columns && (solo.work > 0 || step <= MOST_SKIPPED); step++) {
        uint32_t number = at_start ? step : columns - 1 - step;
        struct column column = column_of_course(course, number);
        bool is_alone = column.all - column.most <= allowed * column.most;
        if (column.all == 0)
            continue;
        if (!is_alone || solo.work == 0 || column.top != solo.worker)
            solo = (struct solo){column.top, number, number + 1, 0};
        if (!is_alone || (solo.work == 0 && step > MOST_SKIPPED))
            continue;
        solo.first = number < solo.first ? number : solo.first;
        solo.end = number < solo.end ? solo.end : number + 1;
        solo.work += column.most;
        best = solo.work > best.work ? solo : best;
    }
    return best;
}

/* Otherwise they only take turns, and nothing says that they could share the work. */
static bool work_together(const struct course *course)
{
    uint32_t together = 0;
    for (uint32_t number = 0; number < course->axis.columns; number++) {
        struct column column = column_of_course(course, number);
        uint32_t working = 0;
        for (uint32_t worker = 0; worker < course->threads.count; worker++)
            working += course_useful(course, worker, number, number + 1) > column.most / 4;
        together += working > 1 && 2 * (size_t)working >= course->threads.count;
    }
    return together >= course->axis.columns / 10;
}

/* Adds to a list by procedure: a worker's work during the solo, or at all other times. */
static void add_work(const struct course *course, uint32_t worker, struct solo solo, bool during,
                     double *costs)
{
    struct time_pieces pieces = {0};
    course_read(course, worker, &pieces);
    array_each (piece, &pieces.list)
        if ((piece->column >= solo.first && piece->column < solo.end) == during &&
            course_is_useful(course, piece->slot))
            costs[course_subject(course, piece->slot)] += piece->length;
    array_free(&pieces.list);
}

/* The worker's chief procedure at other times, if most workers share that. Otherwise it has a job
 * of its own, and this is NO_PROCEDURE. */
static uint32_t shared_job(const struct inquiry *inquiry, const struct course *course,
                           struct solo solo)
{
    double *costs = allocate(course->timeline->run->profile->procedures.count, sizeof *costs);
    add_work(course, solo.worker, solo, false, costs);
    uint32_t job = inquiry_costliest(inquiry, costs);
    double own = costs[job];
    uint32_t sharers = 0;
    for (uint32_t worker = 0;
         job && worker < course->threads.count && study_goes_on(inquiry->study, "summing up", -1);
         worker++) {
        costs[job] = 0;
        add_work(course, worker, solo, false, costs);
        sharers += costs[job] > own / 4;
    }
    free(costs);
    return sharers > 1 && 2 * (size_t)sharers >= course->threads.count ? job : NO_PROCEDURE;
}

/* The one of the first findings that tells this loss already, or NULL. */
static struct finding *told_before(struct inquiry *inquiry, size_t count, const char *worker)
{
    for (size_t at = 0; at < count; at++) {
        struct finding *finding = &inquiry->summary->findings.items[at];
        if (finding->kind == FINDING_SERIAL ||
            (finding->kind == FINDING_IMBALANCE && texts_equal(finding->worker, worker)))
            return finding;
    }
    return NULL;
}

/* Of an average worker, in the summary's metric. */
static double waiting_during(const struct inquiry *inquiry, const struct course *course,
                             struct solo solo)
{
    double all = 0;
    double during = 0;
    for (uint32_t column = 0; column < course->axis.columns; column++) {
        all += course->waiting[column];
        during += column >= solo.first && column < solo.end ? course->waiting[column] : 0;
    }
    return during > 0 ? during / all *
                            survey_mean(inquiry->survey, (struct sieve){.activities = OF_WAITING})
                      : 0;
}

static void tell(struct inquiry *inquiry, const struct course *course, struct solo solo,
                 const char *which_part, size_t earlier_findings)
{
    uint32_t job = shared_job(inquiry, course, solo);
    if (!job)
        return;
    double *costs = allocate(course->timeline->run->profile->procedures.count, sizeof *costs);
    add_work(course, solo.worker, solo, true, costs);
    uint32_t procedure = inquiry_costliest(inquiry, costs);
    const char *what = phrase(
        inquiry, "%s is serial: %s only %s works, %s of that in %s.", which_part,
        course_word_columns(inquiry, course, solo.first, solo.end),
        course_label(course, solo.worker), phrase_percent(inquiry, costs[procedure] / solo.work),
        phrase_name(inquiry, procedure));
    free(costs);
    /* More of the shared job is a matter for the rule of imbalance. */
    if (procedure == job)
        return;
    struct finding *earlier =
        told_before(inquiry, earlier_findings, course_label(course, solo.worker));
    if (earlier) {
        earlier->text = phrase(inquiry, "%s %s", earlier->text, what);
        return;
    }

    struct finding finding = inquiry_finding(inquiry, FINDING_SERIAL, procedure, (struct place){0});
    finding.share = solo.work * (1 - 1 / (double)course->threads.count) /
                    length_of(course, 0, course->axis.columns);
    finding.urgency = IS_CAUSE;
    finding.worker = course_label(course, solo.worker);
    finding.text = what;
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_TIMELINE, procedure);
    inquiry_tell(inquiry, finding);
    inquiry->waiting += waiting_during(inquiry, course, solo);
}

static bool is_worth_telling(const struct course *course, struct solo solo)
{
    double saving = solo.work * (1 - 1 / (double)course->threads.count);
    return saving >= WORTH_TELLING * length_of(course, 0, course->axis.columns) &&
           saving >= NOISE_DEVIATIONS * noise_of(solo.work, course->grain);
}

void serial_ends_find(struct inquiry *inquiry, const struct course *course)
{
    if (!work_together(course))
        return;
    size_t earlier = inquiry->summary->findings.count;
    struct solo start = find_solo(course, true);
    struct solo end = find_solo(course, false);
    bool are_one = start.end > end.first && end.work > 0;
    if (is_worth_telling(course, start))
        tell(inquiry, course, start, are_one ? "Most of the run" : "The start", earlier);
    if (!are_one && is_worth_telling(course, end))
        tell(inquiry, course, end, "The end", earlier);
}
