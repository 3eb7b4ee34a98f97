/* Turns the context tree of meta.db into rows, and says how each row's cost is made up. */
#pragma once

#include "base/progress.h"
#include "load/hpcdb/database.h"

/* Lists the rows in preorder, the total first, and fills the database's contexts and terms. */
bool db_read_contexts(struct database *db, draft_list *drafts, const struct progress *progress,
                      struct error *error);
