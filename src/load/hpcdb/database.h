/* An open HPCToolkit database. It outlives loading, as the state of the profile's thread reader.
 *
 * The files store two values of a metric for each context: "execution" covers everything below it,
 * and "function" stops at calls. Here they are called the context's inclusive and exclusive
 * cells.
 *
 * A "position" is an index into profile.db's array of profiles. The first of those is the summary
 * of all threads, and the others normally hold one thread each. */
#pragma once

#include "base/array.h"
#include "base/watch.h"
#include "load/hpc_trace.h"
#include "load/hpcdb/db_file.h"
#include "model/profile.h"

enum meta_section { META_GENERAL, META_ID_NAMES, META_METRICS, META_CONTEXTS };

/* A row's exclusive cost is the sum of some contexts' exclusive cells, minus those of others. Each
 * of these is a term. */
struct db_term {
    uint32_t draft, context; /* the row's draft, and an index into the database's `contexts` */
    bool subtracted;
};

/* Says where the values of one scope of the profile's tree come from. */
struct db_row {
    /* The context that has the row's inclusive cost. For a line it is NO_ID, and the inclusive cost
     * is the exclusive one. */
    uint32_t context;
    uint32_t draft; /* its index in the draft_list, by which terms refer to it */
};

/* Maps between the profile's columns and keys, the 16-bit ids under which the files store a
 * metric's values. */
struct db_keys {
    id_list column_by_key; /* CALLS_COLUMN for none */
    id_list key_plus_one;  /* by column */
};

struct database {
    struct profile *profile;
    struct db_file files[DB_KIND_COUNT];
    struct watch watch;
    struct db_array profiles;     /* profile.db's array of profiles, by position */
    struct db_array cct_contexts; /* by context id; empty without a usable cct.db */

    struct db_keys summary_keys, thread_keys;
    struct db_keys unsummed_keys; /* the thread keys of metrics that have no sum in the summary */

    id_list contexts;         /* their ids in the files; other code uses the index into this list */
    struct map context_by_id; /* from an id in the files to an index in `contexts` */
    ARRAY(struct db_term) terms;
    struct buckets terms_by_draft;
    ARRAY(struct db_row) rows; /* by slot */

    ARRAY(const char *) id_kind_names;                 /* such as "NODE", "RANK" and "THREAD" */
    uint32_t *position_by_thread, *thread_by_position; /* NULL until db_sort_threads */

    bool has_trace;
    struct hpc_trace trace; /* until it is moved into the profile */
    /* By context, if there is a trace: the draft of the line that gets the context's time. */
    id_list line_drafts;

    uint64_t string_bytes; /* the total length of the strings read from meta.db so far */
};

/* A row of the tree before its cost is known. Lines that turn out to have no cost are dropped,
 * unless there is a trace. */
struct draft {
    struct scope scope; /* its parent is the index of a draft */
    uint32_t context;   /* as in db_row */
};

typedef ARRAY(struct draft) draft_list;

/* Returns NO_ID if the column has no key. */
static inline uint32_t db_key_for_column(const struct db_keys *keys, uint32_t column)
{
    return column < keys->key_plus_one.count ? keys->key_plus_one.items[column] - 1 : NO_ID;
}

/* Whether the profile at this position of profile.db is a thread's, and not a summary. */
static inline bool db_is_thread(const struct database *db, uint64_t position)
{
    enum { FLAGS_AT = 0x28, IS_SUMMARY = 1 };
    return position && !(db_element(db->profiles, position)[FLAGS_AT] & IS_SUMMARY);
}

/* Returns the values of the profile at this position of profile.db. */
static inline struct db_block db_profile(const struct database *db, uint64_t position,
                                         struct error *error)
{
    return db_read_block(&db->files[DB_PROFILE], db_element(db->profiles, position), DB_PROFILE,
                         error);
}

/* Reads and interns the string of meta.db that a field points to. */
name_id db_intern_string(struct database *db, db_record field, struct error *error);
void database_free(struct database *db);
