/* Reads the individual threads of a database from its files, on demand. */
#pragma once

#include "load/hpcdb/database.h"

/* Adds the threads to the profile, which then owns the database. Returns false on failure or if
 * there are no threads. */
bool db_attach_threads(struct database *db, struct error *error);

/* Fills profile_of_thread and thread_of_profile, unless that has been done. */
bool db_sort_threads(struct database *db, struct error *error);
