/* What every kind of finding reads, and the functions that several of them use. */
#pragma once

#include "findings/summary.h"

struct detector {
    struct summary *summary; /* findings are added to it */
    struct study *study;
    const struct attribution *table;
    const struct account *account;
};

/* Returns a finding with the urgency IS_WASTE, for the caller to fill in. `saving` is in the
 * table's metric. It is capped at the run's length; `share` is its fraction of that. */
struct finding detector_make(const struct detector *detector, enum finding_kind kind,
                             enum finding_form form, uint32_t procedure, double saving);
/* Makes such a finding and adds it to the summary. The pointer lasts until another is added. */
struct finding *detector_add(const struct detector *detector, enum finding_kind kind,
                             enum finding_form form, uint32_t procedure, double saving);

/* Whether the procedure has a symbol, and not just an address or a name like "[unknown]". */
bool detector_is_named(const struct detector *detector, uint32_t procedure);

/* Returns the position of the largest cost, or 0 if none is above 0. */
uint32_t index_of_max(const double *costs, size_t count);

/* Returns the statistics of the workers' costs in the items that pass the filter. */
struct cost_stats detector_stats(const struct detector *detector, const id_list *workers,
                                 struct item_filter filter);

/* Returns the filter for a procedure's cost in an activity. For compute that is nearly all in the
 * procedure's own code, the filter omits library calls, so that it matches the exclusive cost. */
struct item_filter detector_filter(const struct detector *detector, uint32_t procedure,
                                   uint32_t activity);

/* Returns an item's library routine and the user's procedure that calls it. The cost is that on
 * `worker`, or for NO_ID the mean over `workers`. */
struct library_call detector_call(const struct detector *detector, uint32_t item,
                                  const id_list *workers, uint32_t worker);

/* Returns the view of the costs that pass the filter, on `workers` or if possible on `worker`. Any
 * `kind` but a timeline becomes EVIDENCE_OWNERS, unless the filter is for own code only. */
struct evidence detector_evidence(const struct detector *detector, enum evidence_kind kind,
                                  struct item_filter filter, const id_list *workers,
                                  uint32_t worker);
