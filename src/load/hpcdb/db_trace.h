/* Reads the trace.db beside meta.db. A damaged trace causes only a warning. */
#pragma once

#include "load/hpcdb/database.h"

/* Opens the trace if the file exists, and sets `has_trace` if it has records. Takes ownership of
 * `path`. Call this before reading the contexts. */
void db_open_trace(struct database *db, char *path);

/* Moves the trace, if there is one, into the profile, which must have its tree and threads. */
void db_attach_trace(struct database *db);
