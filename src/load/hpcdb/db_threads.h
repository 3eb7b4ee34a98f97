/* The single threads of a database, read from its files when they are asked for. */
#pragma once

#include "load/hpcdb/database.h"

/* Gives the profile its threads, and the database with them. False if that fails, and if there are
 * none. */
bool db_attach_threads(struct database *db, struct error *error);

/* Fills the tables between threads and profiles, unless that is done. */
bool db_sort_threads(struct database *db, struct error *error);
