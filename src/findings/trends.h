/* The runs of a series side by side: what each routine costs a worker in each. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "findings/inquiry.h"

/* A procedure's own work, or a library's routine for all its callers. The fields before `procedure`
 * are its identity. Names are in the last run's pool. */
struct trend {
    name_id name;
    uint32_t is_routine;
    uint32_t procedure; /* in the last run, or NO_PROCEDURE */
    uint32_t activity;
    double first_calls, last_calls; /* per worker */
};

struct trends {
    struct inquiry *inquiry;
    const struct series *series;
    size_t runs;
    double *lengths, *totals, *periods; /* by position; all but a length are per worker */
    ARRAY(struct trend) all;
    ARRAY(double) costs; /* by trend, then by position */
    struct index index;

    /* What each of the user's procedures spends in each routine. */
    ARRAY(struct trend_call {
        uint32_t trend;
        name_id caller;
        uint32_t procedure; /* in the last run */
        double loss;
    })
    calls;
    struct index call_index;
};

/* False, with a note, if a run lacks the metric. Free them in any case. */
bool trends_gather(struct trends *trends, struct inquiry *inquiry);
void trends_free(struct trends *trends);

static inline const double *trends_costs(const struct trends *trends, size_t trend)
{
    return trends->costs.items + trend * trends->runs;
}

/* The standard deviation that the samples give to a later run's cost less an earlier one's times a
 * factor. */
double trends_noise(const struct trends *trends, const double *costs, size_t earlier, double factor,
                    size_t later);

/* One that names the trend, or the caller that has most of its loss, and leads to its row. Its text
 * is the start of a sentence: "MPI_Send, mostly called from halo,". */
struct finding trends_finding(const struct trends *trends, size_t trend, enum finding_kind kind);
