#include "findings/rules/signed_costs.h"

#include "base/array.h"
#include "findings/phrase.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OF_EACH_SIGN = 3 };

struct sides {
    double added, taken;
};

static struct sides sum_sides(const struct survey *survey)
{
    struct sides sides = {0};
    array_each (account, &survey->accounts) {
        sides.added += fmax(account->cost, 0);
        sides.taken -= fmin(account->cost, 0);
    }
    return sides;
}

bool signed_costs_abound(const struct survey *survey)
{
    const double more_than_rounding = 0.1;
    struct sides sides = sum_sides(survey);
    return sides.taken > more_than_rounding * sides.added;
}

static void tell_largest(struct inquiry *inquiry, int sign, double moved)
{
    const struct survey *survey = inquiry->survey;
    double *costs = survey_by_subject(survey, (struct sieve){0}, survey->run->values);
    for (uint32_t at = 0; at < survey->run->profile->procedures.count; at++)
        costs[at] *= sign;
    for (int told = 0; told < MOST_OF_EACH_SIGN; told++) {
        uint32_t subject = inquiry_costliest(inquiry, costs);
        if (!subject || costs[subject] < WORTH_TELLING * moved)
            break;
        struct finding finding =
            inquiry_finding(inquiry, FINDING_HOTSPOT, subject, (struct place){0});
        finding.urgency = IS_WORK;
        finding.share = costs[subject] / moved;
        finding.text =
            phrase(inquiry, "%s %s %s.", phrase_name(inquiry, subject),
                   sign > 0 ? "adds" : "takes away", phrase_amount(inquiry, costs[subject]));
        finding.evidence = inquiry_evidence(inquiry, EVIDENCE_LINES, subject);
        inquiry_tell(inquiry, finding);
        costs[subject] = 0;
    }
    free(costs);
}

void signed_costs_find(struct inquiry *inquiry)
{
    if (!signed_costs_abound(inquiry->survey))
        return;
    struct sides sides = sum_sides(inquiry->survey);
    tell_largest(inquiry, 1, sides.added + sides.taken);
    tell_largest(inquiry, -1, sides.added + sides.taken);
    inquiry_note(inquiry,
                 phrase(inquiry,
                        "Costs have both signs, as in a difference of two profiles: %s is added "
                        "and %s taken away. A hot spot's share is of both together.",
                        phrase_amount(inquiry, sides.added), phrase_amount(inquiry, sides.taken)));
}
