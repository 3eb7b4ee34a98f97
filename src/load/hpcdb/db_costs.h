/* Computes the costs of the tree's rows from the values that profile.db stores by context. */
#pragma once

#include "load/hpcdb/database.h"

/* Turns the drafts into the profile's tree and values. Lines without a cost are dropped, unless
 * there is a trace, which may spend time in them. */
bool db_commit_tree(struct database *db, const draft_list *drafts, struct error *error);

/* Fills `values`, which must be empty, with the costs of the thread at a position of profile.db. */
bool db_read_costs(struct database *db, uint64_t position, struct values *values,
                   struct error *error);

/* Returns added - subtracted, or 0 if subtracting leaves a negative value or a rounding error. */
static inline double db_difference(double added, double subtracted)
{
    return subtracted == 0 || added - subtracted > added * 1e-12 ? added - subtracted : 0;
}
