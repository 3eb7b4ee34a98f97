/* Reads the individual threads of a database from its files, on demand. */
#pragma once

#include "load/hpcdb/database.h"

/* Adds the threads to the profile, which then owns the database. Returns false on failure or if
 * there are no threads, and the caller then still owns the database. */
bool db_attach_threads(struct database *db, struct error *error);

/* Numbers the threads in the order of their ids, filling position_by_thread and thread_by_position.
 * Once it has succeeded, further calls do nothing. */
bool db_sort_threads(struct database *db, struct error *error);
