/* Reads the metrics of meta.db: which of them get a column, and the keys of their values. */
#pragma once

#include "load/hpcdb/database.h"

/* Rejects the draft format of mid-2022, which has the same version number but shorter records.
 * Also rejects a database with too many metrics. */
bool db_check_metrics(const struct db_file *meta, struct error *error);

/* Adds the profile's metrics, and fills the database's keys. */
bool db_read_metrics(struct database *db, struct error *error);
