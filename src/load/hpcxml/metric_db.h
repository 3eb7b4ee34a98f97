/* Reads the per-thread values of formats before 4.0. Each thread has a .metric-db file, unless
 * hpcviewer has joined them into experiment-1.mdb. */
#pragma once

#include "base/bytes.h"
#include "load/hpcxml/tables.h"

enum { METRIC_DB_ROOT_ID = 1 }; /* the id of the tree's root */

struct metric_db;

/* Lists the threads whose files are in the profile's directory. Returns NULL if there are none,
 * which is no error. */
struct metric_db *metric_db_find(struct profile *profile, const struct tables *tables);
void metric_db_close(struct metric_db *db);

/* Gives the profile its threads, and takes ownership of `db` and `ids`. `ids` has each slot's id in
 * experiment.xml. */
void metric_db_attach(struct metric_db *db, struct profile *profile, const struct tables *tables,
                      id_list *ids);
