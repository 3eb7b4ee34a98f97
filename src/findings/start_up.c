#include "findings/start_up.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/origin.h"
#include "classify/words.h"
#include "findings/course.h"
#include "findings/survey.h"
#include "model/profile.h"
#include "model/time/times.h"
#include "study/study.h"
#include "view/timeline.h"

#include <math.h>
#include <stdlib.h>

/* A worker's life is cut into this many steps of equal work. None of the program's work is done
 * while MPI starts or ends, so each of the two falls into one step, however long it takes. */
enum { STEPS = 100 };

enum routine_role { NOT_YET_KNOWN, STARTS, ENDS, NAMES_AN_OPERATION, LIES_INSIDE };

struct search {
    const struct survey *survey;
    enum activity activity;
    enum routine_role *roles; /* by procedure */
};

/* Lists by lane. */
struct ends {
    double *start, *end;
};

/* In nanoseconds. */
struct step {
    double communication;
    double unclear; /* of the activity that is searched, in the range of time that is looked at */
};

static enum routine_role role_of(const struct search *search, uint32_t routine)
{
    if (search->roles[routine] != NOT_YET_KNOWN)
        return search->roles[routine];
    const struct profile *profile = search->survey->run->profile;
    const struct procedure *procedure = &profile->procedures.items[routine];
    char *bare = words_bare_name(profile_text(profile, procedure->name));
    search->roles[routine] = origin_starts_communication(bare) ? STARTS
                             : origin_ends_communication(bare) ? ENDS
                             : procedure->hint || origin_enters_communication(bare)
                                 ? NAMES_AN_OPERATION
                                 : LIES_INSIDE;
    free(bare);
    return search->roles[routine];
}

/* Whether the call that the program made is missing from the stack. Frame pointers can lose that
 * call and yet reach the program. */
static bool is_unclear(const struct search *search, const struct account *account)
{
    if (account->activity != search->activity)
        return false;
    if (account->activity != ACTIVITY_COMMUNICATION)
        return !account->has_owner && !account->is_in_team;
    return (!account->has_owner || search->survey->run->loaded->follows_frame_pointers) &&
           role_of(search, account->routine) == LIES_INSIDE;
}

static struct ends ends_new(const struct survey *survey)
{
    return (struct ends){allocate(survey->lane_count, sizeof(double)),
                         allocate(survey->lane_count, sizeof(double))};
}

/* Frees the lists. Workers wait for a late one as they end, which may have been told already. */
static double ends_take_mean(const struct survey *survey, struct ends ends, double explained)
{
    struct extremes end = survey_extremes(survey, ends.end);
    double mean = survey_extremes(survey, ends.start).mean + fmax(end.least, end.mean - explained);
    free(ends.start);
    free(ends.end);
    /* With statistics alone, one lane holds all workers. */
    return mean * survey->lane_count / survey->workers;
}

static double cost_seen(const struct search *search, double explained)
{
    const struct survey *survey = search->survey;
    struct ends ends = ends_new(survey);
    struct map added = {0};
    array_each (account, &survey->accounts) {
        if (account->activity != search->activity || map_get(&added, account->routine) != NO_ID)
            continue;
        map_put(&added, account->routine, 0);
        enum routine_role role = role_of(search, account->routine);
        if (role != STARTS && role != ENDS)
            continue;
        double *costs = survey_by_lane(
            survey, (struct sieve){0, 1U << search->activity, .routine = account->routine});
        for (uint32_t lane = 0; lane < survey->lane_count; lane++)
            (role == STARTS ? ends.start : ends.end)[lane] += costs[lane];
        free(costs);
    }
    map_free(&added);
    return ends_take_mean(survey, ends, explained);
}

/* False if the thread was idle. */
static bool account_at(const struct timeline *timeline, uint32_t slot, struct account *account)
{
    if (slot == TOTAL_SLOT)
        return false;
    *account = survey_account_for(&timeline->run->ledger->charges.items[timeline->charges[slot]]);
    return true;
}

static bool is_work(const struct account *account)
{
    return sieve_passes((struct sieve){.activities = OF_COMPUTING, .needs_owner = true}, account);
}

/* Returns the time of the activity in the range. */
static double read_steps(const struct search *search, const struct track *track,
                         struct time_range range, struct step *steps)
{
    const struct timeline *timeline = track->timeline;
    size_t stride = 1 + timeline->times->record_count / COURSE_RECORDS;
    struct account account;
    double all_work = 0;
    for (size_t at = 0; at < track->count; at += stride) {
        struct stretch stretch = track_at(track, at);
        if (account_at(timeline, stretch.slot, &account) && is_work(&account))
            all_work += (double)time_overlap(stretch.when, ALL_TIME);
    }
    double work = 0;
    double activity = 0;
    for (size_t at = 0; at < track->count; at += stride) {
        struct stretch stretch = track_at(track, at);
        if (!account_at(timeline, stretch.slot, &account))
            continue;
        double length = (double)time_overlap(stretch.when, ALL_TIME);
        double in_range = (double)time_overlap(stretch.when, range);
        struct step *step = &steps[(size_t)fmin(STEPS - 1, STEPS * work / fmax(all_work, 1))];
        step->communication += account.activity == ACTIVITY_COMMUNICATION ? length : 0;
        step->unclear += is_unclear(search, &account) ? in_range : 0;
        activity += account.activity == search->activity ? in_range : 0;
        work += is_work(&account) ? length : 0;
    }
    return activity;
}

/* The step in which communication sets in, seen from the first (1) or the last (-1). A trace of it
 * does not count, since the libraries run a little code as they are loaded. */
static int outermost_step(const struct step *steps, int direction)
{
    const double trace = 0.002 * NANOSECONDS;
    double most = 0;
    for (int at = 0; at < STEPS; at++)
        most = fmax(most, steps[at].communication);
    int at = direction > 0 ? 0 : STEPS - 1;
    while (steps[at].communication < fmin(trace, most))
        at += direction;
    return at;
}

/* The parts of a worker's activity that may be the start and the end. The steps beside them count
 * too, since a stray sample may pass for work. */
static void share_out(const struct search *search, const struct track *track,
                      struct time_range range, double *start, double *end)
{
    struct step steps[STEPS] = {0};
    double activity = read_steps(search, track, range, steps);
    int first = outermost_step(steps, 1);
    int last = outermost_step(steps, -1);
    for (int at = 0; activity > 0 && at < STEPS; at++) {
        if (abs(at - first) <= 1)
            *start += steps[at].unclear / activity;
        else if (abs(at - last) <= 1)
            *end += steps[at].unclear / activity;
    }
}

static double cost_at_ends(const struct search *search, struct time_range range, double explained)
{
    const struct survey *survey = search->survey;
    struct timeline *timeline =
        timeline_new(survey->run, (struct timeline_naming){false, AT_OWN_CODE}, false);
    double *costs = survey_by_lane(survey, (struct sieve){.activities = 1U << search->activity});
    struct ends ends = ends_new(survey);
    for (uint32_t lane = 0; lane < survey->lane_count; lane++) {
        struct track track = timeline_track(timeline, survey->lanes.first_threads.items[lane]);
        share_out(search, &track, range, &ends.start[lane], &ends.end[lane]);
        ends.start[lane] *= costs[lane];
        ends.end[lane] *= costs[lane];
    }
    free(costs);
    timeline_free(timeline);
    return ends_take_mean(survey, ends, explained);
}

static double cost_possible(const struct inquiry *inquiry, const struct search *search,
                            double explained)
{
    const struct survey *survey = search->survey;
    double unclear = 0;
    array_each (account, &survey->accounts)
        unclear += is_unclear(search, account) ? account->cost : 0;
    if (unclear <= 0)
        return 0;
    if (survey->run->loaded->times.reader && survey->lanes.first_threads.count)
        return cost_at_ends(search, inquiry->study->interval->range, explained);
    return fmax(0, unclear / survey->workers - explained);
}

struct start_up start_up_of(const struct inquiry *inquiry, enum activity activity, double explained)
{
    const struct survey *survey = inquiry->survey;
    struct search search = {survey, ACTIVITY_COMMUNICATION,
                            allocate(survey->run->profile->procedures.count, sizeof *search.roles)};
    struct start_up start_up = {0};
    if (activity == ACTIVITY_COMMUNICATION) {
        start_up.seen = cost_seen(&search, explained);
        start_up.possible = cost_possible(inquiry, &search, explained);
    } else {
        /* MPI reads files and maps memory as it starts, but spends longer in its own code. */
        double in_library = cost_possible(inquiry, &search, 0);
        search.activity = activity;
        if (in_library > 0)
            start_up.possible = fmin(in_library, cost_possible(inquiry, &search, explained));
    }
    free(search.roles);
    return start_up;
}
