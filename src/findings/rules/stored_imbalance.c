#include "findings/rules/stored_imbalance.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/events.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "study/ledger.h"
#include "study/run.h"
#include "study/shapes/shape.h"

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
    struct place place; /* of a loop or line within the frame, or zeroed */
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
        struct uneven uneven = {&charges[at],
                                survey_statistic(survey, charges[at].slot, INCLUSIVE, "Max"),
                                .mean = sum / survey->workers};
        bool is_deeper = worst.charge && at < worst.charge->end;
        if (uneven.most - uneven.mean > (is_deeper ? nearly : 1) * widest) {
            worst = uneven;
            widest = fmax(widest, uneven.most - uneven.mean);
        }
    }
    free(waiting);
    return worst;
}

/* A frame that also waits may still have an uneven loop or line of its own. */
static struct uneven find_uneven_place(const struct survey *survey, struct uneven worst)
{
    const struct run *run = survey->run;
    struct map seen = {0};
    array_each (charge, &survey->ledger->charges) {
        if (!(charge->standing.marks & STANDS_IN_OWN_CODE) ||
            map_get(&seen, charge->procedure) != NO_ID ||
            ledger_cost(survey->ledger, run->values, charge) < WORTH_TELLING * survey->total)
            continue;
        map_put(&seen, charge->procedure, 0);
        placed_slots places = {0};
        run->shape->list_places(run->profile, charge->procedure, &places);
        array_each (own, &places) {
            double sum = ledger_cost(survey->ledger, run->values,
                                     &(struct charge){own->slot, .fraction = 1});
            if (sum < WORTH_TELLING * survey->length)
                continue;
            struct uneven uneven = {charge, survey_statistic(survey, own->slot, EXCLUSIVE, "Max"),
                                    sum / survey->workers, own->place};
            worst = uneven.most - uneven.mean > worst.most - worst.mean ? uneven : worst;
        }
        array_free(&places);
    }
    map_free(&seen);
    return worst;
}

void stored_imbalance_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (survey->workers < 2 || survey->lane_count > 1 || !survey->measures_effort ||
        survey->run->loaded->lacks_communication ||
        event_statistic_of(&survey->run->profile->metrics, survey->ledger->metric, "Max") == NO_ID)
        return;
    struct uneven uneven = find_uneven_place(survey, find_uneven(inquiry));
    if (!uneven.charge || !inquiry_stands_out(inquiry, uneven.most, uneven.mean, survey->workers))
        return;
    uint32_t subject = uneven.charge->procedure;
    struct finding finding = inquiry_finding(inquiry, FINDING_IMBALANCE, subject, uneven.place);
    finding.urgency = IS_CAUSE;
    finding.share = (uneven.most - uneven.mean) / survey->length;
    uint32_t caller = uneven.place.line ? NO_PROCEDURE : uneven.charge->standing.caller;
    finding.text = phrase(inquiry,
                          "%s%s%s takes %s on the slowest worker and %s on average. This profile "
                          "has only statistics, which do not tell who that is.",
                          phrase_name(inquiry, subject),
                          caller ? ", called from " : phrase_place(inquiry, " at ", uneven.place),
                          caller ? phrase(inquiry, "%s,", phrase_name(inquiry, caller)) : "",
                          phrase_amount(inquiry, uneven.most), phrase_amount(inquiry, uneven.mean));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_STATISTICS, subject);
    inquiry_tell(inquiry, finding);
    inquiry->waiting += uneven.most - uneven.mean;
}
