#include "findings/inquiry.h"

#include "base/array.h"
#include "classify/classifier.h"
#include "classify/words.h"
#include "findings/phrase.h"
#include "match/pattern.h"
#include "model/profile.h"
#include "study/compare/noise.h"
#include "study/ledger.h"
#include "view/source.h"

#include <math.h>
#include <stdlib.h>

bool inquiry_matters(const struct inquiry *inquiry, double mean)
{
    const struct survey *survey = inquiry->survey;
    double sum = mean * survey->workers;
    return mean >= WORTH_TELLING * survey->length &&
           sum >= NOISE_DEVIATIONS * noise_of(sum, survey->period);
}

/* The largest of n even counts lies about sqrt(2 ln n) deviations above their mean. */
bool inquiry_stands_out(const struct inquiry *inquiry, double most, double mean, uint32_t count)
{
    const struct survey *survey = inquiry->survey;
    double deviations = fmax(NOISE_DEVIATIONS, sqrt(2 * log(count)) + 1.5);
    return most - mean >= WORTH_TELLING * survey->length &&
           most - mean >= deviations * noise_of((most + mean) / 2, survey->period);
}

struct sharers inquiry_sharers(const struct inquiry *inquiry, struct sieve sieve)
{
    const double stray = 0.02;
    const struct survey *survey = inquiry->survey;
    if (survey->lane_count < 2)
        return (struct sharers){survey->workers, .mean = survey_mean(survey, sieve)};
    double *costs = survey_by_lane(survey, sieve);
    struct extremes all = survey_extremes(survey, costs);
    uint32_t count = 0;
    double sum = 0;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        count += costs[lane] > stray * all.most;
        sum += costs[lane] > stray * all.most ? costs[lane] : 0;
    }
    free(costs);
    if (!count || sum < (1 - stray) * all.mean * survey->lane_count ||
        !inquiry_stands_out(inquiry, sum / count, all.mean, survey->lane_count))
        return (struct sharers){survey->workers, .mean = all.mean};
    return (struct sharers){count, sum / count,
                            count == 1 ? survey_thread(survey, all.top).label : NULL};
}

bool inquiry_is_named(const struct inquiry *inquiry, uint32_t procedure)
{
    const struct profile *profile = inquiry->survey->run->profile;
    return !words_is_nameless(profile_text(profile, profile->procedures.items[procedure].name));
}

uint32_t inquiry_costliest(const struct inquiry *inquiry, const double *costs)
{
    uint32_t best = NO_PROCEDURE;
    for (uint32_t at = 1; at < inquiry->survey->run->profile->procedures.count; at++)
        best = costs[at] > (best ? costs[best] : 0) ? at : best;
    return best;
}

struct finding inquiry_finding(struct inquiry *inquiry, enum finding_kind kind, uint32_t procedure,
                               struct place place)
{
    const struct profile *profile = inquiry->survey->run->profile;
    const struct procedure *own = &profile->procedures.items[procedure];
    place = place.line ? place : own->place;
    const char *file = profile_text(profile, place.file);
    return (struct finding){
        kind,
        IS_WASTE,
        NAN,
        .name = procedure ? profile_text(profile, own->name) : NULL,
        .file = source_is_named(file) ? file : NULL,
        .line = source_is_named(file) ? place.line : 0,
    };
}

void inquiry_tell(struct inquiry *inquiry, struct finding finding)
{
    array_push(&inquiry->summary->findings, finding);
}

void inquiry_note(struct inquiry *inquiry, const char *text)
{
    array_push(&inquiry->summary->notes, text);
}

/* What hidden procedures leave to it counts too. */
static bool is_mostly_own_cost(const struct survey *survey, uint32_t procedure)
{
    double own = 0;
    array_each (charge, &survey->ledger->charges)
        if (charge->procedure == procedure ||
            (charge->standing.owner == procedure && charge->standing.marks & STANDS_IN_OWN_CODE))
            own += ledger_cost(survey->ledger, survey->run->values, charge);
    return own >= 0.8 * survey_cost(survey, (struct sieve){procedure, .activities = OF_USEFUL});
}

struct evidence inquiry_evidence(struct inquiry *inquiry, enum evidence_kind kind,
                                 uint32_t procedure)
{
    const struct profile *profile = inquiry->survey->run->profile;
    struct evidence evidence = {kind, .metric = inquiry->summary->metric};
    if (!procedure)
        return evidence;
    char *pattern =
        pattern_for_name(profile_text(profile, profile->procedures.items[procedure].name));
    evidence.pattern = phrase(inquiry, "%s", pattern);
    evidence.is_own_cost =
        kind == EVIDENCE_SPREAD && is_mostly_own_cost(inquiry->survey, procedure);
    evidence.is_in_library =
        !survey_leader(inquiry->survey, (struct sieve){.subject = procedure}, SAME_SUBJECT)
             .has_owner;
    free(pattern);
    return evidence;
}
