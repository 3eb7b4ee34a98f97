/* Whether a run got worse by more than a script allows, and which rows are to blame. */
#pragma once

#include "base/array.h"
#include "view/request.h"

/* Names last as long as the profiles. */
struct growth {
    const char *name;
    double before, now;
};

typedef ARRAY(struct growth) growth_list;

struct gate {
    uint32_t metric;    /* that grew */
    growth_list failed; /* measures of the whole run, and rows that the focus keeps */
    growth_list blamed; /* the procedures whose own cost grew most, if the whole run failed */
    const char *missing_costs; /* why the run is incomplete, and so cannot pass; or NULL */
    const char *about_noise;
    bool focus_is_empty;
};

/* "5", "0.5%"; NaN for anything else. */
double gate_parse_percent(const char *text);

/* Of a study that compares. Free it even if this fails. */
bool gate_judge(struct gate *gate, const struct request *request, struct study *study,
                double percent, struct error *error);
void gate_free(struct gate *gate);

static inline bool gate_has_failed(const struct gate *gate)
{
    return gate->failed.count || gate->missing_costs;
}
