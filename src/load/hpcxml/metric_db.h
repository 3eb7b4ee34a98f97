/* The values of single threads before version 4.0: a .metric-db file for each, or all of them
 * joined in the experiment-1.mdb that hpcviewer leaves in their place. */
#pragma once

#include "base/bytes.h"
#include "load/hpcxml/tables.h"

enum { METRIC_DB_ROOT_ID = 1 };

struct metric_db;

/* NULL if there are no such files in the profile's directory, which is no error. */
struct metric_db *metric_db_find(struct profile *profile, const struct tables *tables);
void metric_db_close(struct metric_db *db);

/* Gives the profile its threads. The database and the rows' ids are no longer the caller's. */
void metric_db_attach(struct metric_db *db, struct profile *profile, const struct tables *tables,
                      id_list *ids);
