/* The single threads of a database, read from its files when they are asked for. */
#pragma once

#include "load/hpcdb/database.h"

/* Gives the profile its threads, and with them the ownership of the database. Returns false on
 * failure or if there are no threads. */
bool db_attach_threads(struct database *db, struct error *error);

/* Fills profile_of_thread and thread_of_profile, unless that has been done. */
bool db_sort_threads(struct database *db, struct error *error);
