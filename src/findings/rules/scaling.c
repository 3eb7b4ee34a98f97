#include "findings/rules/scaling.h"

#include "base/array.h"
#include "base/memory.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "findings/trends.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LOSERS = 4 };

static uint32_t workers_at(const struct trends *trends, size_t position)
{
    return trends->series->runs.items[position].workers;
}

static double efficiency_at(const struct trends *trends, size_t position)
{
    return trends->lengths[0] * series_ideal_factor(trends->series, position) /
           trends->lengths[position];
}

/* Under weak scaling the speed-up is in the work that is done in one time. */
static void list_runs(const struct trends *trends)
{
    for (size_t at = 0; at < trends->runs; at++) {
        double efficiency = efficiency_at(trends, at);
        array_push(&trends->inquiry->summary->runs,
                   (struct run_figures){trends->series->runs.items[at].label,
                                        workers_at(trends, at), trends->lengths[at],
                                        efficiency * workers_at(trends, at) / workers_at(trends, 0),
                                        efficiency});
    }
}

/* 0 if it is small or within the noise. */
static double sure_loss(const struct trends *trends, const double *costs)
{
    size_t last = trends->runs - 1;
    double factor = series_ideal_factor(trends->series, last);
    double loss = costs[last] - costs[0] * factor;
    return loss >= WORTH_TELLING * trends->totals[last] &&
                   loss >= NOISE_DEVIATIONS * trends_noise(trends, costs, 0, factor, last)
               ? loss
               : 0;
}

static void tell_loser(const struct trends *trends, size_t trend, double loss)
{
    struct inquiry *inquiry = trends->inquiry;
    const double *costs = trends_costs(trends, trend);
    size_t last = trends->runs - 1;
    struct finding finding = trends_finding(trends, trend, FINDING_SCALING);
    finding.share = loss / trends->totals[last];
    const char *ideal =
        trends->series->kind == SERIES_STRONG && costs[0] > 0
            ? phrase(inquiry, "; ideal would be %s", phrase_amount(inquiry, costs[last] - loss))
            : "";
    finding.text = phrase(
        inquiry, "%s takes %s per worker on %u workers, and %s on %u%s.", finding.text,
        phrase_amount(inquiry, costs[last]), workers_at(trends, last),
        costs[0] == 0 ? "nothing" : phrase_amount(inquiry, costs[0]), workers_at(trends, 0), ideal);
    inquiry_tell(inquiry, finding);
}

static int tell_losers(const struct trends *trends)
{
    double *losses = allocate(trends->all.count + 1, sizeof *losses);
    for (size_t trend = 0; trend < trends->all.count; trend++)
        losses[trend] = sure_loss(trends, trends_costs(trends, trend));
    int told = 0;
    for (; told < MOST_LOSERS; told++) {
        size_t most = 0;
        for (size_t trend = 0; trend < trends->all.count; trend++)
            most = losses[trend] > losses[most] ? trend : most;
        if (!(losses[most] > 0))
            break;
        tell_loser(trends, most, losses[most]);
        losses[most] = 0;
    }
    free(losses);
    return told;
}

/* Why a run is not worth its workers, or NULL. */
static const char *why_wasteful(const struct trends *trends, size_t position)
{
    struct inquiry *inquiry = trends->inquiry;
    for (size_t at = 0; trends->series->kind == SERIES_STRONG && at < position; at++)
        if (workers_at(trends, at) < workers_at(trends, position) &&
            trends->lengths[position] >= trends->lengths[at])
            return phrase(inquiry, "the run is no faster than on %u", workers_at(trends, at));
    double efficiency = efficiency_at(trends, position);
    return efficiency < 0.5 && workers_at(trends, position) > workers_at(trends, 0)
               ? phrase(inquiry, "the efficiency is %s", phrase_percent(inquiry, efficiency))
               : NULL;
}

static int by_value(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* The factor that a worker's calls grew by, at least, for three in four of the procedures that it
 * calls often; 1 if there are too few to tell. */
static double growth_of_calls(const struct trends *trends)
{
    enum { OFTEN = 10, FEWEST_PROCEDURES = 2 };
    ARRAY(double) factors = {0};
    array_each (trend, &trends->all)
        if (trend->first_calls >= OFTEN)
            array_push(&factors, trend->last_calls / trend->first_calls);
    array_sort(&factors, by_value);
    double growth = factors.count < FEWEST_PROCEDURES ? 1 : factors.items[factors.count / 4];
    array_free(&factors);
    return growth;
}

/* A finer mesh takes more steps, and then even ideal times grow. Returns whether that was told. */
static bool tell_more_steps(const struct trends *trends)
{
    const double clearly = 1.25;
    struct inquiry *inquiry = trends->inquiry;
    size_t last = trends->runs - 1;
    double growth = growth_of_calls(trends);
    double efficiency = efficiency_at(trends, last);
    if (trends->series->kind != SERIES_WEAK || growth < clearly || efficiency * clearly > 1)
        return false;
    struct finding finding =
        inquiry_finding(inquiry, FINDING_SCALING, NO_PROCEDURE, (struct place){0});
    finding.urgency = IS_CHANGE;
    finding.share = fmin(1 - efficiency, 1 - 1 / growth);
    finding.text =
        phrase(inquiry,
               "The run on %u workers is %.2f times as long as on %u, but a worker calls most "
               "procedures at least %.2f times as often. If it takes more steps, the efficiency of "
               "a step is %s, not %s.",
               workers_at(trends, last), 1 / efficiency, workers_at(trends, 0), growth,
               phrase_percent(inquiry, efficiency * growth), phrase_percent(inquiry, efficiency));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CHANGE, NO_PROCEDURE);
    inquiry_tell(inquiry, finding);
    return true;
}

/* Under weak scaling little but chance makes a larger run shorter. */
static void note_scatter(const struct trends *trends)
{
    struct inquiry *inquiry = trends->inquiry;
    const double *lengths = trends->lengths;
    size_t longest = 0;
    size_t from = 0;
    size_t to = 0;
    for (size_t at = 1; at < trends->runs; at++) {
        if (lengths[longest] - lengths[at] > lengths[from] - lengths[to]) {
            from = longest;
            to = at;
        }
        longest = lengths[at] > lengths[longest] ? at : longest;
    }
    double fall = lengths[from] - lengths[to];
    if (trends->series->kind == SERIES_WEAK && fall >= WORTH_TELLING * lengths[from] &&
        fall >= (lengths[trends->runs - 1] - lengths[0]) / 2)
        inquiry_note(inquiry, phrase(inquiry,
                                     "The run on %u workers takes %s less than that on %u. A loss "
                                     "of that size may be chance: repeat the runs.",
                                     workers_at(trends, to), phrase_amount(inquiry, fall),
                                     workers_at(trends, from)));
}

static void tell_limit(const struct trends *trends, bool has_losers)
{
    struct inquiry *inquiry = trends->inquiry;
    size_t last = trends->runs - 1;
    size_t limit = trends->runs;
    while (limit > 1 && why_wasteful(trends, limit - 1))
        limit--;
    double efficiency = efficiency_at(trends, last);
    const char *overall = phrase(inquiry, "efficiency on %u workers is %s",
                                 workers_at(trends, last), phrase_percent(inquiry, efficiency));
    bool is_spread = !has_losers && sure_loss(trends, trends->totals) > 0;
    if (limit > last && !is_spread) {
        inquiry_note(inquiry, phrase(inquiry, "More workers still pay: the %s.", overall));
        return;
    }
    struct finding finding =
        inquiry_finding(inquiry, FINDING_SCALING, NO_PROCEDURE, (struct place){0});
    finding.urgency = IS_CAUSE;
    finding.share = fmax(0, 1 - efficiency);
    finding.text =
        phrase(inquiry, "%s%s",
               limit > last ? phrase(inquiry, "The %s.", overall)
                            : phrase(inquiry, "It stops paying from %u workers on, where %s.",
                                     workers_at(trends, limit), why_wasteful(trends, limit)),
               is_spread ? " The loss is spread over many procedures." : "");
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CHANGE, NO_PROCEDURE);
    inquiry_tell(inquiry, finding);
}

/* A thread that sleeps while it waits leaves no CPU time, so the means scale where the run does
 * not.
 */
static void note_unseen_waiting(const struct trends *trends)
{
    struct inquiry *inquiry = trends->inquiry;
    size_t last = trends->runs - 1;
    if (trends->totals[last] < 0.8 * trends->lengths[last])
        inquiry_note(inquiry,
                     phrase(inquiry,
                            "An average worker has only %s of the longest one's %s. What the "
                            "others do not record while they wait is in no row's loss.",
                            phrase_percent(inquiry, trends->totals[last] / trends->lengths[last]),
                            phrase_metric(inquiry)));
}

void scaling_find(struct inquiry *inquiry)
{
    const struct series *series = inquiry->study->settings.series;
    if (!series || series->kind == SERIES_HISTORY)
        return;
    struct trends trends;
    if (trends_gather(&trends, inquiry)) {
        list_runs(&trends);
        if (workers_at(&trends, 0) < workers_at(&trends, trends.runs - 1) &&
            trends.lengths[0] > 0) {
            bool has_losers = tell_losers(&trends) > 0;
            if (inquiry->survey->measures_effort && !tell_more_steps(&trends))
                tell_limit(&trends, has_losers);
            note_scatter(&trends);
            note_unseen_waiting(&trends);
        }
    }
    trends_free(&trends);
}
