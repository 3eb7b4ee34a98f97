#include "findings/trends.h"

#include "base/memory.h"
#include "base/names.h"
#include "classify/classifier.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/compare/loss.h"
#include "study/compare/noise.h"
#include "study/compare/series.h"
#include "study/derive.h"
#include "study/study.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static name_id name_of(const struct trends *trends, const struct profile *profile,
                       uint32_t procedure)
{
    const char *name = profile_text(profile, profile->procedures.items[procedure].name);
    return names_add(trends->inquiry->survey->run->profile->names, name, strlen(name));
}

static void add_account(struct trends *trends, const struct profile *profile,
                        const struct account *account, size_t position, double cost)
{
    bool is_last = position + 1 == trends->runs;
    bool is_routine = account->activity != ACTIVITY_COMPUTE && account->routine;
    uint32_t procedure = is_routine ? account->routine : account->subject;
    struct trend new = {name_of(trends, profile, procedure), is_routine,
                        .activity = account->activity};
    uint32_t trend = index_intern(&trends->index, &trends->all, &new, procedure);
    array_extend(&trends->costs, trends->all.count * trends->runs);
    trends->costs.items[trend * trends->runs + position] += cost;
    if (is_last)
        trends->all.items[trend].procedure = procedure;
    if (!is_routine || !account->has_owner || (position && !is_last))
        return;
    struct trend_call call = {trend, .caller = name_of(trends, profile, account->subject)};
    uint32_t at = index_intern(&trends->call_index, &trends->calls, &call, procedure);
    trends->calls.items[at].loss +=
        is_last ? cost : -cost * series_ideal_factor(trends->series, trends->runs - 1);
    if (is_last)
        trends->calls.items[at].procedure = account->subject;
}

static void add_calls(struct trends *trends, const struct survey *survey, bool is_last,
                      double workers)
{
    array_each (charge, &survey->ledger->charges) {
        double calls =
            charge->fraction * values_get(survey->run->values, charge->slot, CALLS_COLUMN);
        if (!(calls > 0) || !(charge->standing.marks & STANDS_IN_OWN_CODE))
            continue;
        struct trend new = {name_of(trends, survey->run->profile, charge->procedure),
                            .activity = charge->standing.activity};
        uint32_t at = index_intern(&trends->index, &trends->all, &new, procedure);
        *(is_last ? &trends->all.items[at].last_calls : &trends->all.items[at].first_calls) +=
            calls / workers;
    }
    array_extend(&trends->costs, trends->all.count * trends->runs);
}

static void add_run(struct trends *trends, const struct survey *survey, size_t position)
{
    struct study *study = trends->inquiry->study;
    double factor = unit_factor(survey->metric->unit, trends->inquiry->survey->metric->unit);
    double workers = loss_count_workers(study, series_run_at(trends->series, position));
    /* Where only --sizes knows the workers, the survey took their sum for one. */
    trends->lengths[position] = survey->length * factor * survey->workers / workers;
    trends->totals[position] = survey->total * factor / workers;
    trends->periods[position] = survey->period * factor / workers;
    array_each (account, &survey->accounts)
        add_account(trends, survey->run->profile, account, position,
                    account->cost * factor / workers);
    if (!position || position + 1 == trends->runs)
        add_calls(trends, survey, position > 0, workers);
}

bool trends_gather(struct trends *trends, struct inquiry *inquiry)
{
    struct study *study = inquiry->study;
    size_t runs = study->run_count;
    double *lists = allocate(3 * runs, sizeof *lists);
    *trends = (struct trends){inquiry, study->settings.series, runs,
                              lists,   lists + runs,           .periods = lists + 2 * runs};
    for (size_t position = 0; position + 1 < runs; position++) {
        uint32_t at = series_run_at(trends->series, position);
        struct run *run = &study->runs[at];
        run->ledger_metric = derive_counterpart_in(study, at, inquiry->survey->ledger->metric);
        if (run->ledger_metric == NO_ID) {
            inquiry_note(inquiry, phrase(inquiry, "%s has no %s to compare with.",
                                         trends->series->runs.items[position].label,
                                         phrase_metric(inquiry)));
            return false;
        }
        struct survey survey = survey_of(run);
        add_run(trends, &survey, position);
        survey_free(&survey);
        if (!study_goes_on(study, "comparing runs", (double)position / (double)runs))
            return false;
    }
    add_run(trends, inquiry->survey, runs - 1);
    return true;
}

void trends_free(struct trends *trends)
{
    free(trends->lengths);
    array_free(&trends->all);
    array_free(&trends->costs);
    array_free(&trends->calls);
    index_free(&trends->index);
    index_free(&trends->call_index);
}

double trends_noise(const struct trends *trends, const double *costs, size_t earlier, double factor,
                    size_t later)
{
    return hypot(factor * noise_of(costs[earlier], trends->periods[earlier]),
                 noise_of(costs[later], trends->periods[later]));
}

/* The caller with more than half of what the routine lost or gained, or NULL. */
static const struct trend_call *main_call(const struct trends *trends, size_t trend, double loss)
{
    const struct trend_call *most = NULL;
    array_each (call, &trends->calls)
        if (call->trend == trend && call->procedure &&
            call->loss / loss > (most ? most->loss / loss : 0.5))
            most = call;
    return most;
}

struct finding trends_finding(const struct trends *trends, size_t trend, enum finding_kind kind)
{
    struct inquiry *inquiry = trends->inquiry;
    struct trend own = trends->all.items[trend];
    const double *costs = trends_costs(trends, trend);
    size_t last = trends->runs - 1;
    double loss = costs[last] - costs[0] * series_ideal_factor(trends->series, last);
    const struct trend_call *call = loss != 0 ? main_call(trends, trend, loss) : NULL;
    struct finding finding =
        inquiry_finding(inquiry, kind, call ? call->procedure : own.procedure, (struct place){0});
    const char *name = profile_text(inquiry->survey->run->profile, own.name);
    finding.name = call ? finding.name : name;
    finding.urgency = IS_CHANGE;
    finding.text = call && own.procedure ? phrase_routine(inquiry, own.procedure)
                   : own.procedure       ? phrase_doer(inquiry, own.procedure)
                   : *name               ? phrase(inquiry, "%.88s", name)
                                         : "What lies in no procedure";
    if (call)
        finding.text = phrase(inquiry, "%s, mostly called from %s,", finding.text,
                              phrase_name(inquiry, call->procedure));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_CHANGE, own.procedure);
    return finding;
}
