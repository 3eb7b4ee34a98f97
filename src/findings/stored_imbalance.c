#include "findings/stored_imbalance.h"

#include "base/memory.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "study/ledger.h"

#include <math.h>
#include <stdlib.h>

/* A new list by charge, and one more for the end: the waiting in all charges before it. */
static double *sum_up_waiting(const struct survey *survey)
{
    const struct ledger *ledger = survey->ledger;
    double *before = allocate(ledger->charges.count + 1, sizeof *before);
    for (size_t at = 0; at < ledger->charges.count; at++) {
        const struct charge *charge = &ledger->charges.items[at];
        bool waits = charge->standing.activity < KNOWN_ACTIVITIES &&
                     OF_WAITING >> charge->standing.activity & 1;
        before[at + 1] =
            before[at] + (waits ? ledger_cost(ledger, survey->run->values, charge) : 0);
    }
    return before;
}

struct uneven {
    const struct charge *charge;
    double most, mean;
};

/* Maxima do not add up, so one context must bear it all: the deepest of the user's that is nearly
 * as uneven as any. One that waits is a symptom. */
static struct uneven find_uneven(const struct inquiry *inquiry)
{
    const double little_waiting = 0.1;
    const double nearly = 0.8;
    const struct survey *survey = inquiry->survey;
    const struct charge *charges = survey->ledger->charges.items;
    double *waiting = sum_up_waiting(survey);
    struct uneven worst = {0};
    double widest = 0;
    for (uint32_t at = 0; at < survey->ledger->charges.count; at++) {
        double sum = ledger_inclusive(survey->ledger, survey->run->values, charges[at].slot);
        if (!(charges[at].standing.marks & STANDS_IN_OWN_CODE) ||
            sum < WORTH_TELLING * survey->length ||
            waiting[charges[at].end] - waiting[at] > little_waiting * sum)
            continue;
        struct uneven uneven = {&charges[at], survey_statistic(survey, charges[at].slot, "Max"),
                                sum / survey->workers};
        bool is_deeper = worst.charge && at < worst.charge->end;
        if (uneven.most - uneven.mean > (is_deeper ? nearly : 1) * widest) {
            worst = uneven;
            widest = fmax(widest, uneven.most - uneven.mean);
        }
    }
    free(waiting);
    return worst;
}

void stored_imbalance_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (survey->workers < 2 || survey->lane_count > 1 || !survey->measures_effort ||
        isnan(survey_statistic(survey, TOTAL_SLOT, "Max")))
        return;
    struct uneven uneven = find_uneven(inquiry);
    if (!uneven.charge || !inquiry_stands_out(inquiry, uneven.most, uneven.mean, survey->workers))
        return;
    uint32_t subject = uneven.charge->procedure;
    struct finding finding =
        inquiry_finding(inquiry, FINDING_IMBALANCE, subject, (struct place){0});
    finding.urgency = IS_CAUSE;
    finding.share = (uneven.most - uneven.mean) / survey->length;
    uint32_t caller = uneven.charge->standing.caller;
    finding.text = phrase(inquiry,
                          "%s%s%s takes %s on the slowest worker and %s on average. This profile "
                          "has only statistics, which do not tell who that is.",
                          phrase_name(inquiry, subject), caller ? ", called from " : "",
                          caller ? phrase(inquiry, "%s,", phrase_name(inquiry, caller)) : "",
                          phrase_amount(inquiry, uneven.most), phrase_amount(inquiry, uneven.mean));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_STATISTICS, subject);
    inquiry_tell(inquiry, finding);
    inquiry->waiting += uneven.most - uneven.mean;
}
