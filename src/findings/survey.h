/* A run's costs, added up by who pays for what, for the rules to ask questions of. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "study/ledger.h"
#include "study/threads/lanes.h"

/* Charges that stand alike. The fields before `cost` are its identity. */
struct account {
    uint32_t subject; /* the user's procedure that it is spent for, or else the nearest thing */
    uint32_t activity, routine, caller;
    struct place site;
    uint32_t has_owner, is_in_team;
    double cost;
};

enum {
    OF_USERS_ACTIVITIES = 1U << KNOWN_ACTIVITIES,
    OF_WAITING = 1U << ACTIVITY_COMMUNICATION | 1U << ACTIVITY_THREADING | 1U << ACTIVITY_IDLE,
    OF_USEFUL = (2 * OF_USERS_ACTIVITIES - 1) & ~OF_WAITING,
    OF_COMPUTING = 1U << ACTIVITY_COMPUTE | OF_USERS_ACTIVITIES,
};

/* Chooses accounts. A field that is 0 lets all through. */
struct sieve {
    uint32_t subject;
    unsigned activities; /* a bit for each */
    uint32_t routine;
    enum { IN_OR_OUT_OF_TEAM, OUT_OF_TEAM, IN_TEAM } team;
    bool needs_owner;
};

struct survey {
    struct run *run;
    const struct ledger *ledger;
    const struct metric *metric;
    bool measures_effort; /* rather than bytes */
    double period, total;
    double *activities; /* their costs, which add up to the total */

    ARRAY(struct account) accounts;
    struct buckets by_subject, charges; /* accounts by procedure; charges by account */

    /* With statistics alone there are many workers and one lane. */
    uint32_t workers, lane_count;
    struct lanes lanes;
    double *useful;      /* by lane */
    double length;       /* the longest worker's total */
    bool length_is_mean; /* for want of a maximum */
};

/* Of a run that has a metric. Trouble is left with the run, and makes it void. */
struct survey survey_of(struct run *run);
void survey_free(struct survey *survey);

/* Without its cost. */
struct account survey_account_for(const struct charge *charge);
bool sieve_passes(struct sieve sieve, const struct account *account);

/* Of all selected threads. */
double survey_cost(const struct survey *survey, struct sieve sieve);
/* Of an average worker. */
double survey_mean(const struct survey *survey, struct sieve sieve);
/* A new list by lane. */
double *survey_by_lane(const struct survey *survey, struct sieve sieve);
/* A new list by procedure: the costs in the run's values, or in one thread's. */
double *survey_by_subject(const struct survey *survey, struct sieve sieve,
                          const struct values *values);
/* The caller frees them. */
struct values survey_values_of_lane(const struct survey *survey, uint32_t lane);

/* Among the accounts that agree in one field, the costliest group: its largest account, with the
 * cost of them all. Zeroed if there is none. */
enum account_field { SAME_SUBJECT, SAME_ROUTINE, SAME_CALLER, SAME_SITE };
struct account survey_leader(const struct survey *survey, struct sieve sieve,
                             enum account_field field);

struct extremes {
    double least, mean, most;
    uint32_t top; /* the lane with the most */
};

struct extremes survey_extremes(const struct survey *survey, const double *by_lane);
struct worker_role survey_role(const struct survey *survey, uint32_t lane);
struct thread survey_thread(const struct survey *survey, uint32_t lane);

/* A stored statistic's value in a slot, or NaN. */
double survey_statistic(const struct survey *survey, uint32_t slot, enum side side,
                        const char *word);
