#include "findings/flaws.h"

#include "analysis/account.h"
#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "classify/classifier.h"
#include "model/profile.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

#include <math.h>

static void add_flaw(const struct detector *detector, struct flaw flaw, double share, bool is_grave)
{
    struct finding *finding =
        detector_add(detector, FINDING_RECORDING, FORM_FLAW, NO_PROCEDURE, NAN);
    finding->urgency = is_grave ? IS_GRAVE_FLAW : IS_REMARK;
    finding->share = share;
    finding->flaw = flaw;
}

/* A flaw is judged against the recorded total, but reported as a share of the run. */
static void report_if_large(const struct detector *detector, struct flaw flaw, double total)
{
    const struct attribution *table = detector->table;
    double fraction = flaw.amount / total;
    flaw.amount /= detector->summary->workers;
    if (fraction < SUBSTANTIAL || !cost_is_notable(table, flaw.amount, detector->summary->workers))
        return;
    add_flaw(detector, flaw, fmin(1, flaw.amount / table->length), fraction >= MAJORITY);
}

/* Reports stacks that end before main. In an instrumented profile, any procedure may be a root. */
static void check_stacks(const struct detector *detector, double total)
{
    const struct attribution *table = detector->table;
    const struct profile *profile = detector->summary->profile;
    bool needs_root = profile->remedies.whole_stacks && !table->run->shape->counts_calls(profile);
    double broken = 0;
    bool has_calls = false;
    for (uint32_t at = 0; at < table->ledger->charges.count; at++) {
        const struct charge *charge = &table->ledger->charges.items[at];
        uint32_t flags = charge->frame_class.flags;
        has_calls = has_calls || (charge->end > at + 1 && flags & FRAME_IN_OWN_CODE &&
                                  detector_is_named(detector, charge->procedure));
        if (charge->frame_class.activity != ACTIVITY_IDLE && table->item_of_charge[at] != NO_ID &&
            (flags & FRAME_TRUNCATED || (needs_root && !(flags & FRAME_ROOTED))) &&
            !(classifier_is_placeholder(table->ledger->classifier, charge->procedure) &&
              !(flags & FRAME_TRUNCATED)))
            broken += ledger_cost(table->ledger, table->run->values, charge);
    }
    report_if_large(detector, (struct flaw){has_calls ? BROKEN_STACKS : NO_STACKS, broken}, total);
}

void flaws_find(const struct detector *detector)
{
    const struct attribution *table = detector->table;
    const struct profile *profile = detector->summary->profile;
    double total = 0;
    double nameless_cost = 0;
    array_each (item, &table->items) {
        bool is_idle_helper =
            item->activity == ACTIVITY_IDLE && table->lanes.helper_count && !item->is_user_code;
        total += item->is_sleep || is_idle_helper ? 0 : item->sum;
        if (item->activity == ACTIVITY_COMPUTE && !item->is_sleep && item->procedure &&
            !detector_is_named(detector, item->procedure))
            nameless_cost += item->sum;
    }
    double samples = table->period > 0 ? round(total / table->period) : INFINITY;
    if (total == 0 && !(detector->summary->negative_sum > 0))
        add_flaw(detector, (struct flaw){NO_SAMPLES, 0}, NAN, true);
    else if (samples >= 1 && samples < FEW_SAMPLES)
        add_flaw(detector, (struct flaw){FEW_SAMPLES_TAKEN, samples}, NAN, true);
    if (profile->lost_fraction >= NOTABLE)
        add_flaw(detector, (struct flaw){LOST_SAMPLES, 0}, profile->lost_fraction,
                 profile->lost_fraction >= MAJORITY);
    if (!(table->length > 0))
        return;
    report_if_large(detector, (struct flaw){NO_SYMBOLS, nameless_cost}, total);
    /* Without symbols, whole stacks cannot be told from broken ones. */
    if (nameless_cost < MAJORITY * total)
        check_stacks(detector, total);
    const double *unrecorded = unexplained_costs(detector->account, ITEM_UNRECORDED);
    double untraced = worker_stats(&detector->account->critical, unrecorded).mean;
    if (!table->is_cpu_time && untraced >= SUBSTANTIAL * table->length)
        add_flaw(detector, (struct flaw){UNTRACED, untraced}, untraced / table->length, false);
}
