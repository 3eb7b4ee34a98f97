/* The profile.db of version 4.0, which holds the values of the summary and of every thread. */
#pragma once

#include "base/bytes.h"
#include "load/hpcxml/tables.h"

enum { PROFILE_DB_ROOT_ID = 0 }; /* the context id of the tree's root */

struct profile_db;

struct db_value {
    uint16_t metric_id;
    double amount;
};

/* The values of one context in one profile. */
struct db_values {
    const struct profile_db *db;
    struct error *error;
    uint64_t offset, count; /* the next value's file offset, and how many values are left */
};

/* Returns NULL on failure. `error` must stay valid during loading, since profile_db_summary and
 * profile_db_attach also use it to report damage. */
struct profile_db *profile_db_open(const char *path, struct error *error);
void profile_db_close(struct profile_db *db);

/* Returns a context's values in the summary of all threads. */
struct db_values profile_db_summary(struct profile_db *db, uint32_t context);
/* False at the end, or after an error. */
bool db_values_next(struct db_values *values, struct db_value *value);

/* Returns a thread's position in the file's table of profiles, where the summary is 0. */
uint32_t profile_db_position(const struct profile_db *db, uint32_t thread);

/* Gives the profile its threads, and takes ownership of `db` and `ids`, even on failure. `ids` has
 * each slot's context id. */
bool profile_db_attach(struct profile_db *db, struct profile *profile, const struct tables *tables,
                       id_list *ids);
