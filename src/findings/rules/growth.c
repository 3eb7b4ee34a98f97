#include "findings/rules/growth.h"

#include "base/array.h"
#include "base/text.h"
#include "findings/course.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "model/profile.h"
#include "study/compare/noise.h"

#include <math.h>

enum { QUARTERS = 4, FEWEST_COLUMNS = 20 };

/* A worker's useful time over the mean of all. */
struct ratio {
    double value, noise;
};

struct span {
    uint32_t first, end; /* columns */
};

/* From the worker's first moment in the procedure to its last, which leaves out start-up. */
static struct span span_of(const struct course *course, uint32_t worker, const char *procedure)
{
    const struct profile *profile = course->timeline->run->profile;
    struct span span = {0};
    struct time_pieces pieces = {0};
    course_read(course, worker, &pieces);
    array_each (piece, &pieces.list) {
        name_id name = profile->procedures.items[course_subject(course, piece->slot)].name;
        if (texts_equal(profile_text(profile, name), procedure))
            span = (struct span){span.end ? span.first : piece->column, piece->column + 1};
    }
    array_free(&pieces.list);
    return span;
}

/* Its value is NaN unless nearly all take part. If some are done, that is the tail of one uneven
 * phase and not an imbalance that grows. */
static struct ratio ratio_in(const struct course *course, uint32_t worker, struct span span,
                             uint32_t quarter)
{
    const double token = 0.02;
    uint32_t first = span.first + (span.end - span.first) * quarter / QUARTERS;
    uint32_t end = span.first + (span.end - span.first) * (quarter + 1) / QUARTERS;
    double own = course_useful(course, worker, first, end);
    double count = (double)course->threads.count;
    double all = 0;
    uint32_t working = 0;
    for (uint32_t other = 0; other < course->threads.count; other++) {
        double useful = course_useful(course, other, first, end);
        all += useful;
        working += useful > token * own;
    }
    if (working < 0.9 * count)
        return (struct ratio){NAN, NAN};
    return (struct ratio){own / all * count,
                          noise_of(own * (1 - own / all), course->grain) / all * count};
}

static bool rises(struct ratio from, struct ratio to, double least, double deviations)
{
    return to.value - from.value >= fmax(least, deviations * hypot(from.noise, to.noise));
}

/* Steadily: a single step is a change of phase. */
static bool grows(const struct ratio ratios[QUARTERS])
{
    for (int at = 1; at < QUARTERS; at++)
        if (!rises(ratios[at - 1], ratios[at], 0, 0))
            return false;
    return ratios[0].value > 0.8 && ratios[3].value > 1.2 &&
           rises(ratios[0], ratios[3], 0.2, NOISE_DEVIATIONS) &&
           rises(ratios[0], ratios[2], 0.1, 1) && rises(ratios[1], ratios[3], 0.1, 1) &&
           ratios[2].value - ratios[1].value < 0.8 * (ratios[3].value - ratios[0].value);
}

/* Labels can repeat, and then it is the busiest. */
static uint32_t worker_labelled(const struct course *course, const char *label)
{
    uint32_t found = NO_ID;
    double most = 0;
    for (uint32_t worker = 0; worker < course->threads.count; worker++) {
        double useful = course_useful(course, worker, 0, course->axis.columns);
        if (useful > most && texts_equal(course_label(course, worker), label)) {
            found = worker;
            most = useful;
        }
    }
    return found;
}

static void add_growth(struct inquiry *inquiry, const struct course *course,
                       struct finding *finding)
{
    uint32_t worker = worker_labelled(course, finding->worker);
    if (worker == NO_ID)
        return;
    struct span span = span_of(course, worker, finding->name);
    if (span.end - span.first < FEWEST_COLUMNS)
        return;
    struct ratio ratios[QUARTERS];
    for (uint32_t quarter = 0; quarter < QUARTERS; quarter++)
        ratios[quarter] = ratio_in(course, worker, span, quarter);
    if (!grows(ratios))
        return;
    finding->text =
        phrase(inquiry, "%s It grows: %s, that worker goes from %.1f to %.1f times the mean work.",
               finding->text, course_word_columns(inquiry, course, span.first, span.end),
               ratios[0].value, ratios[3].value);
    finding->evidence.kind = EVIDENCE_TIMELINE;
}

/* It adds to what is found already, so that no loss is told twice. */
void growth_find(struct inquiry *inquiry, const struct course *course)
{
    array_each (finding, &inquiry->summary->findings)
        if (finding->kind == FINDING_IMBALANCE && finding->worker)
            add_growth(inquiry, course, finding);
}
