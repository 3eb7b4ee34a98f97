/* Turns the context tree of meta.db into drafts of scopes, and lists what makes up their costs. */
#pragma once

#include "base/progress.h"
#include "load/hpcdb/database.h"

/* Fills `drafts` in preorder, the total first, and fills the database's contexts and terms. */
bool db_read_contexts(struct database *db, draft_list *drafts, const struct progress *progress,
                      struct error *error);
