/* What every kind of finding reads, and the questions that several of them ask of it. */
#pragma once

#include "findings/summary.h"

struct inquiry {
    struct summary *summary; /* findings are added to it */
    struct study *study;
    const struct attribution *table;
    const struct account *account;
};

/* A finding of waste, with a saving and its share. It has no procedure, thread or evidence yet. */
struct finding inquiry_finding(const struct inquiry *inquiry, enum finding_kind kind,
                               enum finding_form form, double saving);
void inquiry_tell(const struct inquiry *inquiry, struct finding finding);

const char *inquiry_name(const struct inquiry *inquiry, uint32_t procedure);
/* Whether it has a symbol, and is no placeholder. */
bool inquiry_is_named(const struct inquiry *inquiry, uint32_t procedure);

/* The position of the largest of so many costs; 0 if none is above 0. */
uint32_t largest_of(const double *costs, size_t count);

/* Of some workers' costs in the items that pass. */
struct extremes inquiry_costs(const struct inquiry *inquiry, const id_list *workers,
                              struct item_filter filter);

/* The filter for a procedure's cost in an activity: only its own code if that is nearly all, since
 * a plain row then shows the same number. */
struct item_filter inquiry_filter_for(const struct inquiry *inquiry, uint32_t procedure,
                                      uint32_t activity);

/* The routine of an item and the user's procedure that calls it, with their cost on one worker, or
 * for NO_ID the mean over some. */
struct library_call inquiry_call(const struct inquiry *inquiry, uint32_t item,
                                 const id_list *workers, uint32_t worker);

/* Shows the costs that pass the filter, on one worker or for NO_ID over some. */
struct evidence inquiry_evidence(const struct inquiry *inquiry, enum evidence_kind kind,
                                 struct item_filter filter, const id_list *workers,
                                 uint32_t worker);
