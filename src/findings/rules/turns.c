#include "findings/rules/turns.h"

#include "base/array.h"
#include "findings/phrase.h"
#include "findings/trends.h"
#include "study/compare/history.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TURNS = 3, FEWEST_RUNS_FOR_A_RELAPSE = 4 };

struct turn {
    size_t trend;
    size_t from;   /* the run that the last one is compared with */
    double change; /* 0 if there is none to tell */
};

static double longest(const struct trends *trends, size_t from)
{
    return fmax(trends->totals[from], trends->totals[trends->runs - 1]);
}

static bool is_sure(const struct trends *trends, const double *costs, size_t from, double spread)
{
    size_t last = trends->runs - 1;
    double size = fabs(costs[last] - costs[from]);
    return size > 0 && size >= WORTH_TELLING * longest(trends, from) &&
           size >= NOISE_DEVIATIONS * fmax(spread, trends_noise(trends, costs, from, 1, last));
}

/* Since the first run, or else in the last one: that may only have undone an earlier gain. */
static struct turn find_turn(const struct trends *trends, const double *costs)
{
    size_t last = trends->runs - 1;
    if (is_sure(trends, costs, 0, history_spread(costs, last, costs[last] > costs[0])))
        return (struct turn){.change = costs[last] - costs[0]};
    bool rises = costs[last] > costs[last - 1];
    bool was_steady = trends->runs >= FEWEST_RUNS_FOR_A_RELAPSE &&

                      fabs(costs[last - 1] - costs[last - 2]) * NOISE_DEVIATIONS * 2 <
                          fabs(costs[last] - costs[last - 1]);
    if (was_steady && is_sure(trends, costs, last - 1, history_spread(costs, last, !rises)))
        return (struct turn){.from = last - 1, .change = costs[last] - costs[last - 1]};
    return (struct turn){0};
}

static const char *amount(struct inquiry *inquiry, double cost)
{
    return cost == 0 ? "nothing" : phrase_amount(inquiry, cost);
}

static void tell(const struct trends *trends, struct finding finding, const double *costs,
                 struct turn turn)
{
    struct inquiry *inquiry = trends->inquiry;
    const struct series_run *runs = trends->series->runs.items;
    size_t last = trends->runs - 1;
    size_t step = turn.from ? last : history_step(costs, trends->runs, turn.change > 0);
    const char *verb = turn.change > 0 ? "grew" : "shrank";
    const char *each = runs[last].workers > 1 ? " per worker" : "";
    double stride = (costs[step] - costs[step - 1]) / turn.change;
    if (stride < 0.6)
        finding.text = phrase(inquiry, "%s %s over several runs, from %s in %s to %s in %s%s.",
                              finding.text, verb, amount(inquiry, costs[0]), runs[0].label,
                              amount(inquiry, costs[last]), runs[last].label, each);
    else
        finding.text = phrase(
            inquiry, "%s %s in %s, from %s to %s%s.%s", finding.text, verb, runs[step].label,
            amount(inquiry, costs[step - 1]), amount(inquiry, costs[step]), each,
            step == last ? "" : phrase(inquiry, " Now it takes %s.", amount(inquiry, costs[last])));
    finding.share = fabs(turn.change) / longest(trends, turn.from);
    inquiry_tell(inquiry, finding);
}

static enum finding_kind kind_of(struct turn turn)
{
    return turn.change > 0 ? FINDING_REGRESSION : FINDING_IMPROVEMENT;
}

static int by_size(const void *left, const void *right)
{
    const struct turn *a = left;
    const struct turn *b = right;
    return fabs(a->change) != fabs(b->change) ? ORDER(fabs(b->change), fabs(a->change))
                                              : ORDER(a->trend, b->trend);
}

/* A procedure that comes or goes while the total stays was renamed, or inlined. */
static bool has_only_moved(const struct trends *trends, const double *costs, struct turn turn)
{
    size_t last = trends->runs - 1;
    return (costs[turn.from] == 0 || costs[last] == 0) &&
           fabs(trends->totals[last] - trends->totals[turn.from]) < 0.2 * fabs(turn.change);
}

static void tell_turns(const struct trends *trends)
{
    struct inquiry *inquiry = trends->inquiry;
    ARRAY(struct turn) turns = {0};
    for (size_t trend = 0; trend < trends->all.count; trend++) {
        struct turn turn = find_turn(trends, trends_costs(trends, trend));
        turn.trend = trend;
        if (turn.change != 0 && !has_only_moved(trends, trends_costs(trends, trend), turn))
            array_push(&turns, turn);
    }
    array_sort(&turns, by_size);
    for (size_t at = 0; at < turns.count && at < MOST_TURNS; at++) {
        struct turn turn = turns.items[at];
        tell(trends, trends_finding(trends, turn.trend, kind_of(turn)),
             trends_costs(trends, turn.trend), turn);
    }
    struct turn of_total = find_turn(trends, trends->totals);
    if (!turns.count && of_total.change != 0) {
        struct finding finding =
            inquiry_finding(inquiry, kind_of(of_total), NO_PROCEDURE, (struct place){0});
        finding.urgency = IS_CHANGE;
        finding.text = "No procedure stands out, but the whole run";
        finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CHANGE, NO_PROCEDURE);
        tell(trends, finding, trends->totals, of_total);
    } else if (!turns.count) {
        inquiry_note(inquiry, "Since the first run, no procedure changed by more than the noise, "
                              "or enough to tell.");
    }
    array_free(&turns);
}

void turns_find(struct inquiry *inquiry)
{
    const struct series *series = inquiry->study->settings.series;
    if (!series || series->kind != SERIES_HISTORY)
        return;
    struct trends trends;
    if (trends_gather(&trends, inquiry)) {
        for (size_t at = 0; at < trends.runs; at++)
            array_push(&inquiry->summary->runs,
                       (struct run_figures){series->runs.items[at].label,
                                            series->runs.items[at].workers, trends.lengths[at],
                                            trends.lengths[0] / trends.lengths[at], NAN});
        tell_turns(&trends);
    }
    trends_free(&trends);
}
