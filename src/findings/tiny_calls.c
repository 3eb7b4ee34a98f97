#include "findings/tiny_calls.h"

#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "classify/events.h"
#include "classify/origin.h"
#include "model/profile.h"
#include "model/time/times.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

#include <math.h>
#include <stdlib.h>

/* Returns what a call, or with `is_timed` its timer, costs in the table's metric; 0 if unknown. */
static double overhead_per_call(const struct attribution *table, bool is_timed)
{
    const struct metric *metric = &table->run->profile->metrics.items[table->metric];
    if (unit_parse(metric->unit).dimension == DIMENSION_TIME)
        return ns_to_cost(table,
                          (is_timed ? TIMER_SECONDS : CALL_SECONDS) * NANOSECONDS_PER_SECOND);
    enum event_meaning meaning = event_meaning(metric);
    return meaning == MEANS_INSTRUCTIONS || meaning == MEANS_CYCLES ? CALL_INSTRUCTIONS : 0;
}

/* A compiler can inline only code that it compiles, and not a callback from a library. */
static bool can_be_inlined(const struct attribution *table, const struct charge *charge)
{
    const struct profile *profile = table->run->profile;
    const struct procedure *callee = &profile->procedures.items[charge->procedure];
    bool is_template = classifier_is_system_file(table->ledger->classifier, callee->place.file) &&
                       origin_is_executable(profile_text(profile, callee->module));
    return is_template || (charge->frame_class.flags & FRAME_IN_OWN_CODE &&
                           charge->frame_class.flags & FRAME_CALLED_BY_OWN_CODE);
}

void tiny_calls_find(const struct detector *detector)
{
    const struct attribution *table = detector->table;
    const struct run *run = table->run;
    bool is_timed = table->period == 0 &&
                    unit_parse(detector->summary->metric.unit).dimension == DIMENSION_TIME;
    double per_call = overhead_per_call(table, is_timed);
    if (!run->shape->counts_calls(run->profile) || !(per_call > 0) ||
        detector->summary->gpu.is_main_metric)
        return;
    size_t count = run->profile->procedures.count;
    double *costs = allocate(count, sizeof *costs);
    double *calls = allocate(count, sizeof *calls);
    double *overheads = allocate(count, sizeof *overheads);
    array_each (charge, &table->ledger->charges) {
        double own_calls = charge->fraction * values_get(run->values, charge->slot, CALLS_COLUMN);
        if (charge->frame_class.activity == ACTIVITY_COMPUTE && own_calls > 0 &&
            (is_timed ? charge->frame_class.flags & FRAME_IN_OWN_CODE
                      : can_be_inlined(table, charge))) {
            costs[charge->procedure] += ledger_cost(table->ledger, run->values, charge);
            calls[charge->procedure] += own_calls;
        }
    }
    double total_overhead = 0;
    uint32_t tiny_count = 0;
    for (size_t at = 0; at < count; at++) {
        if (calls[at] < MANY_CALLS || calls[at] * per_call < (1 - NEARLY_ALL) * costs[at])
            continue;
        overheads[at] = fmin(costs[at], calls[at] * per_call);
        total_overhead += overheads[at] / detector->summary->workers;
        tiny_count += overheads[at] > 0;
    }
    if (cost_is_notable(table, total_overhead, detector->summary->workers)) {
        uint32_t worst = index_of_max(overheads, count);
        struct finding *finding =
            detector_add(detector, FINDING_CALLS, FORM_TINY_CALLS, worst, total_overhead);
        finding->calls = (struct tiny_calls){calls[worst], costs[worst] / calls[worst],
                                             tiny_count - 1, is_timed};
        finding->evidence.kind = EVIDENCE_CALLS;
        finding->evidence.undoes_hiding = true;
    }
    free(overheads);
    free(calls);
    free(costs);
}
