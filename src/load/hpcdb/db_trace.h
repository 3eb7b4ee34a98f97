/* The trace.db beside meta.db. What is wrong with it is only a warning. */
#pragma once

#include "load/hpcdb/database.h"

/* Before the contexts are read. Takes the path over, and sets `is_traced` if there are records. */
void db_open_trace(struct database *db, char *path);

/* Once the profile has its tree and threads. */
void db_attach_trace(struct database *db);
