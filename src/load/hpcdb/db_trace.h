/* Reads the trace.db beside meta.db. A damaged trace causes only a warning. */
#pragma once

#include "load/hpcdb/database.h"

/* Call this before reading the contexts. It takes ownership of `path`, and sets `has_trace` if
 * there are records. */
void db_open_trace(struct database *db, char *path);

/* Call this once the profile has its tree and threads. */
void db_attach_trace(struct database *db);
