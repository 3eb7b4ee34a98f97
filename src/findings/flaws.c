#include "findings/flaws.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "classify/classifier.h"
#include "model/profile.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

#include <math.h>

static void tell(const struct inquiry *inquiry, struct flaw flaw, double share)
{
    inquiry_tell(inquiry, (struct finding){FINDING_RECORDING, FORM_FLAW,
                                           share < MOST || flaw.kind == UNTRACED ? IS_REMARK
                                                                                 : DOUBTS_THE_REST,
                                           share, NAN, .thread = NO_ID, .flaw = flaw});
}

/* A flaw is weighed against all that was recorded, but told as a share of the run. */
static void tell_cost(const struct inquiry *inquiry, struct flaw flaw, double total)
{
    const struct attribution *table = inquiry->table;
    double part = flaw.amount / total;
    flaw.amount /= inquiry->summary->workers;
    if (part < SUBSTANTIAL || !attribution_matters(table, flaw.amount, inquiry->summary->workers))
        return;
    tell(inquiry, flaw, fmin(1, flaw.amount / table->length));
    array_last(&inquiry->summary->findings).urgency = part < MOST ? IS_REMARK : DOUBTS_THE_REST;
}

/* A profile that counts calls has timers for its roots, which may have any name. */
static void check_stacks(const struct inquiry *inquiry, double total)
{
    const struct attribution *table = inquiry->table;
    const struct profile *profile = inquiry->summary->profile;
    bool tells_roots = profile->remedies.whole_stacks && !table->run->shape->counts_calls(profile);
    double broken = 0;
    bool has_calls = false;
    for (uint32_t at = 0; at < table->ledger->charges.count; at++) {
        const struct charge *charge = &table->ledger->charges.items[at];
        uint32_t marks = charge->frame_class.marks;
        has_calls = has_calls || (charge->end > at + 1 && marks & FRAME_IN_OWN_CODE &&
                                  inquiry_is_named(inquiry, charge->procedure));
        if (charge->frame_class.activity != ACTIVITY_IDLE && table->item_of_charge[at] != NO_ID &&
            (marks & FRAME_CUT_OFF || (tells_roots && !(marks & FRAME_ROOTED))) &&
            !(classifier_is_placeholder(table->ledger->classifier, charge->procedure) &&
              !(marks & FRAME_CUT_OFF)))
            broken += ledger_cost(table->ledger, table->run->values, charge);
    }
    tell_cost(inquiry, (struct flaw){has_calls ? BROKEN_STACKS : NO_STACKS, broken}, total);
}

void flaws_find(const struct inquiry *inquiry)
{
    const struct attribution *table = inquiry->table;
    const struct profile *profile = inquiry->summary->profile;
    double total = 0;
    double nameless = 0;
    array_each (item, &table->items) {
        total += item->is_sleep || (item->activity == ACTIVITY_IDLE && table->lanes.helpers &&
                                    !item->is_users)
                     ? 0
                     : item->sum;
        if (item->activity == ACTIVITY_COMPUTE && !item->is_sleep && item->procedure &&
            !inquiry_is_named(inquiry, item->procedure))
            nameless += item->sum;
    }
    double samples = table->period > 0 ? round(total / table->period) : INFINITY;
    if (total == 0 && !(inquiry->summary->taken > 0))
        tell(inquiry, (struct flaw){NO_SAMPLES, 0}, NAN);
    else if (samples >= 1 && samples < FEW_SAMPLES)
        tell(inquiry, (struct flaw){FEW_SAMPLES_TAKEN, samples}, NAN);
    if (profile->lost_fraction >= WORTH_TELLING)
        tell(inquiry, (struct flaw){LOST_SAMPLES, 0}, profile->lost_fraction);
    if (!(table->length > 0))
        return;
    tell_cost(inquiry, (struct flaw){NO_SYMBOLS, nameless}, total);
    /* Without symbols, whole stacks cannot be told from broken ones. */
    if (nameless < MOST * total)
        check_stacks(inquiry, total);
    double untraced = extremes_of(&inquiry->account->critical,
                                  attribution_row(table, inquiry->account->rest, ITEM_UNRECORDED))
                          .mean;
    if (!table->is_cpu_time && untraced >= SUBSTANTIAL * table->length)
        tell(inquiry, (struct flaw){UNTRACED, untraced}, untraced / table->length);
}
