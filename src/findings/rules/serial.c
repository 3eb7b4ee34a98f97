#include "findings/rules/serial.h"

#include "base/index.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "findings/hot_place.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/survey.h"
#include "model/values.h"

#include <stdlib.h>

/* Of a procedure's cost: the most that other threads may have, if it is to count as one's alone. */
static const double stray = 0.02;

/* The threads of those processes that have more than one. */
struct team {
    bool *is_master; /* by lane */
    uint32_t masters, size;
    bool is_openmp;
};

/* Without stacks nothing shows who runs main, but the first thread of a team is its master. */
static struct team find_team(const struct survey *survey)
{
    struct team team = {allocate(survey->lane_count, sizeof(bool)), .masters = 0};
    uint32_t *group_sizes = allocate(survey->run->loaded->threads.count, sizeof *group_sizes);
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        group_sizes[survey_role(survey, lane).group]++;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        struct worker_role role = survey_role(survey, lane);
        if (group_sizes[role.group] < 2)
            continue;
        team.size++;
        team.is_master[lane] = role.is_main;
        team.masters += role.is_main;
        team.is_openmp |= role.is_in_team;
    }
    free(group_sizes);
    if (!team.masters && team.is_openmp)
        team.masters = team.is_master[0] = true;
    return team;
}

/* Threads of other kinds may each have a job of their own, beside main. They are a team if several
 * of one process spend most of their time in one procedure. */
static bool followers_share_work(const struct inquiry *inquiry, const struct team *team)
{
    const struct survey *survey = inquiry->survey;
    uint32_t busiest = NO_ID;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        if (!team->is_master[lane] &&
            (busiest == NO_ID || survey->useful[lane] > survey->useful[busiest]))
            busiest = lane;
    struct sieve sieve = {.activities = OF_USEFUL};
    struct values values = survey_values_of_lane(survey, busiest);
    double *own = survey_by_subject(survey, sieve, &values);
    sieve.subject = inquiry_costliest(inquiry, own);
    double *costs = survey_by_lane(survey, sieve);
    uint32_t sharers = 0;
    uint32_t followers = 0;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        if (survey_role(survey, lane).group != survey_role(survey, busiest).group)
            continue;
        sharers += costs[lane] > survey->useful[lane] / 4 && costs[lane] > 0;
        followers += !team->is_master[lane];
    }
    free(costs);
    free(own);
    values_free(&values);
    return sieve.subject && sharers > 1 && 2 * sharers >= followers;
}

/* Adds it to the lanes that do it alone. Returns what an average one of those spends. */
static double take_if_serial(struct inquiry *inquiry, const struct team *team, struct sieve sieve)
{
    const struct survey *survey = inquiry->survey;
    if (survey_cost(survey, sieve) <= 0)
        return 0;
    double *costs = survey_by_lane(survey, sieve);
    struct extremes all = survey_extremes(survey, costs);
    double sum = all.mean * survey->lane_count;
    double of_masters = 0;
    for (uint32_t lane = 0; lane < survey->lane_count; lane++)
        of_masters += team->is_master[lane] ? costs[lane] : 0;
    free(costs);

    /* Inside a region a few samples may all fall on one thread by chance. */
    bool is_sure = sieve.team == OUT_OF_TEAM ||
                   inquiry_stands_out(inquiry, all.most, all.mean, survey->lane_count);
    if (is_sure && of_masters >= (1 - stray) * sum) {
        for (uint32_t lane = 0; lane < survey->lane_count; lane++)
            inquiry->serial[lane] += team->is_master[lane] ? of_masters / team->masters : 0;
        return of_masters / team->masters;
    }
    bool is_single =
        is_sure && sieve.team == IN_TEAM && team->masters == 1 && all.most >= (1 - stray) * sum;
    inquiry->serial[all.top] += is_single ? all.most : 0;
    return is_single ? all.most : 0;
}

static void tell(struct inquiry *inquiry, const struct team *team, const double *costs,
                 double alone)
{
    const struct survey *survey = inquiry->survey;
    struct sieve sieve = {inquiry_costliest(inquiry, costs), .activities = OF_USEFUL};
    double *by_lane = survey_by_lane(survey, sieve);
    uint32_t lane = survey_extremes(survey, by_lane).top;
    free(by_lane);
    struct hot_place hot = hot_place_of(survey, sieve);
    double saving = alone * (1 - (double)team->masters / team->size);
    struct finding finding = inquiry_finding(inquiry, FINDING_SERIAL, sieve.subject, hot.place);
    finding.urgency = IS_CAUSE;
    finding.share = saving / survey->length;
    finding.worker = survey_thread(survey, lane).label;
    const char *who = team->masters > 1 ? "one thread of each process" : finding.worker;
    const char *all =
        costs[sieve.subject] < 0.9 * alone
            ? phrase(inquiry, ", and all serial work %s", phrase_amount(inquiry, alone))
            : "";
    finding.text = phrase(
        inquiry, "%s%s takes %s on %s alone%s. Sharing that among %u threads could save up to %s.",
        phrase_name(inquiry, sieve.subject), phrase_place(inquiry, " at ", hot.place),
        phrase_amount(inquiry, costs[sieve.subject]), who, all, team->size / team->masters,
        phrase_amount(inquiry, saving));
    finding.evidence = inquiry_evidence(inquiry, EVIDENCE_SPREAD, sieve.subject);
    inquiry_tell(inquiry, finding);
    inquiry->waiting += saving;
    map_put(&inquiry->told_subjects, sieve.subject, 0);
}

static void search_team(struct inquiry *inquiry, const struct team *team)
{
    const struct survey *survey = inquiry->survey;
    size_t count = survey->run->profile->procedures.count;
    double *costs = allocate(count, sizeof *costs);
    double alone = 0;
    for (uint32_t at = 1; at < count; at++) {
        costs[at] =
            take_if_serial(inquiry, team, (struct sieve){at, OF_USEFUL, .team = OUT_OF_TEAM}) +
            take_if_serial(inquiry, team, (struct sieve){at, OF_USEFUL, .team = IN_TEAM});
        if (costs[at] * team->masters >
            survey_cost(survey, (struct sieve){at, .activities = OF_USEFUL}) / 2)
            map_put(&inquiry->serial_subjects, at, 0);
        /* The loader's work before main is nobody's to share out. */
        costs[at] =
            costs[at] > 0 && classifier_may_be_own(survey->ledger->classifier, at) ? costs[at] : 0;
        alone += costs[at];
    }
    if (alone > 0 && inquiry_stands_out(inquiry, alone, alone * team->masters / team->size, 1))
        tell(inquiry, team, costs, alone);
    free(costs);
}

void serial_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (survey->lane_count < 2 || !survey->measures_effort)
        return;
    struct team team = find_team(survey);
    if (team.masters && team.masters < team.size &&
        (team.is_openmp || followers_share_work(inquiry, &team)))
        search_team(inquiry, &team);
    free(team.is_master);
}
