#include "findings/waits.h"

#include "base/array.h"
#include "base/index.h"
#include "findings/phrase.h"
#include "findings/survey.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_WAITS = 12 };

static int by_cost(const void *left, const void *right)
{
    const struct waiting *a = left;
    const struct waiting *b = right;
    return ORDER(b->account.cost, a->account.cost);
}

static struct sieve sieve_for(const struct account *account)
{
    return (struct sieve){account->subject, OF_WAITING, .routine = account->routine};
}

wait_list waits_of(const struct survey *survey)
{
    wait_list waits = {0};
    struct map positions = {0};
    array_each (account, &survey->accounts) {
        uint64_t key = map_key(account->subject, account->routine);
        if (!account->routine || !sieve_passes((struct sieve){.activities = OF_WAITING}, account))
            continue;
        uint32_t position = map_get(&positions, key);
        if (position < waits.count) {
            waits.items[position].account.cost += account->cost;
        } else {
            map_put(&positions, key, (uint32_t)waits.count);
            array_push(&waits, (struct waiting){*account, NULL});
        }
    }
    map_free(&positions);
    array_sort(&waits, by_cost);
    waits.count = waits.count < MOST_WAITS ? waits.count : MOST_WAITS;
    array_each (wait, &waits) {
        wait->costs = survey_by_lane(survey, sieve_for(&wait->account));
        wait->account.site = survey_leader(survey, sieve_for(&wait->account), SAME_SITE).site;
    }
    return waits;
}

void waits_free(wait_list *waits)
{
    array_each (wait, waits)
        free(wait->costs);
    array_free(waits);
}

const struct waiting *waits_for_lane(const struct survey *survey, const wait_list *waits,
                                     uint32_t lane, double least)
{
    const struct waiting *best = NULL;
    array_each (wait, waits) {
        double longer = survey_extremes(survey, wait->costs).mean - wait->costs[lane];
        best = longer > least ? wait : best;
        least = fmax(least, longer);
    }
    return best;
}

/* Of the sum of two lists; the second may be NULL. */
static double variance(const struct survey *survey, const double *a, const double *b)
{
    double mean = survey_extremes(survey, a).mean + (b ? survey_extremes(survey, b).mean : 0);
    double sum = 0;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        sum += pow(a[lane] + (b ? b[lane] : 0) - mean, 2);
    return sum / survey->lane_count;
}

const struct waiting *waits_mirroring(const struct survey *survey, const wait_list *waits,
                                      const double *costs)
{
    const double left_over = 0.2;
    const struct waiting *best = NULL;
    double least = left_over * variance(survey, costs, NULL);
    array_each (wait, waits) {
        double together = variance(survey, costs, wait->costs);
        best = together < least ? wait : best;
        least = fmin(least, together);
    }
    return best;
}

const char *waits_word(struct inquiry *inquiry, const struct account *wait)
{
    const char *site = phrase_place(inquiry, " at ", wait->site);
    if (!*site && wait->has_owner)
        site = phrase(inquiry, ", called from %s", phrase_name(inquiry, wait->subject));
    return inquiry_is_named(inquiry, wait->routine)
               ? phrase(inquiry, "The others wait for it in %s%s",
                        phrase_routine(inquiry, wait->routine), site)
               : "The others wait for it";
}
