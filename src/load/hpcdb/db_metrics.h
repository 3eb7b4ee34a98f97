/* The metrics of meta.db: which are worth a column, and under which keys their values lie. */
#pragma once

#include "load/hpcdb/database.h"

/* Adds the profile's metrics, and fills the database's keys. */
bool db_read_metrics(struct database *db, struct error *error);
