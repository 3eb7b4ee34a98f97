/* --fail-above: decides whether a metric grew by more than a limit, and which rows caused it. */
#pragma once

#include "base/array.h"
#include "view/request.h"

/* A cost that grew between two runs. `name` is valid until the profiles are freed. */
struct growth {
    const char *name;
    double before, now;
};

typedef ARRAY(struct growth) growth_list;

struct gate {
    uint32_t metric;        /* the metric that is judged */
    growth_list over_limit; /* what grew too much: measures of the whole run, and rows of --focus */
    growth_list blamed;     /* the procedures whose own cost grew most, if the whole run failed */
    const char *missing_costs;     /* why the run is incomplete, and so cannot pass; or NULL */
    const char *noise_description; /* a sentence that says how the noise was estimated */
    bool focus_is_empty;           /* --focus matched no row */
};

/* Returns 5 for "5" or "5%", and NaN for anything but such a decimal number. */
double gate_parse_percent(const char *text);

/* Fills the gate, with `percent` as the growth that is allowed. Returns false if the runs cannot be
 * judged; gate_has_failed gives the verdict. The study must compare runs. Free the gate in either
 * case. */
bool gate_judge(struct gate *gate, const struct request *request, struct study *study,
                double percent, struct error *error);
void gate_free(struct gate *gate);

static inline bool gate_has_failed(const struct gate *gate)
{
    return gate->over_limit.count || gate->missing_costs;
}
