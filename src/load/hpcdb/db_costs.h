/* From the values that profile.db keeps by context to the cells of the tree's rows. */
#pragma once

#include "load/hpcdb/database.h"

/* Gives the profile the drafts as its tree, but for lines without a cost, and their values. */
bool db_commit_tree(struct database *db, const draft_list *drafts, struct error *error);

/* Fills an empty table from the thread at a position of profile.db. */
bool db_read_costs(struct database *db, uint64_t position, struct values *values,
                   struct error *error);

/* What is left of a sum of terms, without the crumbs of rounding. */
static inline double db_remainder(double added, double subtracted)
{
    return subtracted == 0 || added - subtracted > added * 1e-12 ? added - subtracted : 0;
}
