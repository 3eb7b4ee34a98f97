#include "load/hpcdb/db_threads.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/watch.h"
#include "load/hpcdb/db_costs.h"
#include "load/hpcdb/db_file.h"
#include "load/hpctoolkit.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct db_layout id_names_layout = {"id names", 0x00, 0x08, 1, .element_size = 8};

enum { ID_NAMES_HEADER_SIZE = 9, TUPLE_AT = 0x20, TUPLE_HEADER_SIZE = 8 };
enum { ID_SIZE = 16, ID_LOGICAL_AT = 4, MAX_IDS = 256 };

/* The ids that name a thread, such as NODE 1 RANK 3 THREAD 0. */
struct tuple {
    struct db_array ids;
    uint32_t position;
};

static struct tuple read_tuple(const struct database *db, uint32_t position, struct error *error)
{
    const struct db_file *file = &db->files[DB_PROFILE];
    db_record field = db_element(db->profiles, position) + TUPLE_AT;
    db_record header = db_deref(file, field, TUPLE_HEADER_SIZE, error);
    uint64_t count = header ? db_number(header, 2) : 0;
    if (count > MAX_IDS)
        db_fail(file, header, error, "damaged: a thread has %" PRIu64 " ids", count);
    else if (header && db_deref(file, field, TUPLE_HEADER_SIZE + count * ID_SIZE, error))
        return (struct tuple){{header + TUPLE_HEADER_SIZE, count, ID_SIZE}, position};
    return (struct tuple){.position = position};
}

/* Returns an id's kind in the high half and its number in the low half. */
static uint64_t kind_and_number(const struct tuple *tuple, uint64_t at)
{
    db_record id = db_element(tuple->ids, at);
    return map_key(id[0], (uint32_t)db_number(id + ID_LOGICAL_AT, 4));
}

static int by_ids(const void *left, const void *right)
{
    const struct tuple *a = left;
    const struct tuple *b = right;
    for (uint64_t at = 0; at < a->ids.count && at < b->ids.count; at++)
        if (kind_and_number(a, at) != kind_and_number(b, at))
            return COMPARE(kind_and_number(a, at), kind_and_number(b, at));
    return a->ids.count != b->ids.count ? COMPARE(a->ids.count, b->ids.count)
                                        : COMPARE(a->position, b->position);
}

/* This is done on demand, so that opening a database without a trace reads no id tuple. */
bool db_sort_threads(struct database *db, struct error *error)
{
    if (db->position_by_thread)
        return true;
    ARRAY(struct tuple) tuples = {0};
    for (uint32_t position = 0; position < db->profiles.count; position++)
        if (db_is_thread(db, position))
            array_push(&tuples, read_tuple(db, position, error));
    if (!failed(error)) {
        array_sort(&tuples, by_ids);
        db->position_by_thread = allocate(tuples.count, sizeof(uint32_t));
        db->thread_by_position = allocate(db->profiles.count, sizeof(uint32_t));
        for (uint32_t thread = 0; thread < tuples.count; thread++) {
            db->position_by_thread[thread] = tuples.items[thread].position;
            db->thread_by_position[tuples.items[thread].position] = thread;
        }
    }
    array_free(&tuples);
    return !failed(error);
}

static struct thread identify_thread(void *state, uint32_t thread)
{
    struct database *db = state;
    struct error error = {0};
    struct tuple tuple = {0};
    if (watch_check_throttled(&db->watch, &error) && db_sort_threads(db, &error))
        tuple = read_tuple(db, db->position_by_thread[thread], &error);
    struct thread identity = thread_unknown();
    char *text = NULL;
    for (uint64_t at = 0; at < tuple.ids.count; at++) {
        uint8_t kind = *db_element(tuple.ids, at);
        const char *name = kind < db->id_kind_names.count ? db->id_kind_names.items[kind] : "ID";
        uint32_t number = (uint32_t)kind_and_number(&tuple, at);
        id_tuple_apply(db->profile, &identity, name, number);
        char *longer = format_text("%s%s%.64s %u", text ? text : "", text ? " " : "", name, number);
        free(text);
        text = longer;
    }
    identity.label = text ? profile_sprintf(db->profile, "%s", text)
                          : profile_sprintf(db->profile, "thread %u", thread);
    free(text);
    return identity;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    struct database *db = state;
    return watch_check(&db->watch, error) && db_sort_threads(db, error) &&
           db_read_costs(db, db->position_by_thread[thread], values, error) &&
           watch_check(&db->watch, error);
}

static void add_from_cct(const struct database *db, uint32_t id, uint32_t key, double *sums,
                         struct error *error)
{
    if (id >= db->cct_contexts.count)
        return;
    struct db_block block =
        db_read_block(&db->files[DB_CCT], db_element(db->cct_contexts, id), DB_CCT, error);
    struct db_array range = db_find_range(&block, key, error);
    for (uint64_t at = 0; at < range.count; at++) {
        uint32_t position = db_key(range, at);
        if (position >= db->profiles.count)
            db_fail(block.file, db_element(range, at), error,
                    "a value of profile %u, which profile.db lacks", position);
        else if (db_is_thread(db, position))
            sums[db->thread_by_position[position]] += db_value_at(&block, range, at, error);
    }
}

/* Adds each thread's value of one context and column to `sums`, which is by thread. */
static void add_context_values(const struct database *db, uint32_t context, uint32_t column,
                               double *sums, struct error *error)
{
    uint32_t id = db->contexts.items[context];
    uint32_t key = db_key_for_column(&db->thread_keys, column);
    if (db->cct_contexts.count) {
        add_from_cct(db, id, key, sums, error);
        return;
    }
    for (uint32_t thread = 0; thread < db->profile->threads.count; thread++) {
        struct db_block block = db_profile(db, db->position_by_thread[thread], error);
        sums[thread] += db_find_value(&block, id, key, error);
    }
}

static void add_terms(const struct database *db, struct ids terms, uint32_t column, double *sums,
                      struct error *error)
{
    size_t count = db->profile->threads.count;
    double *added = allocate(2 * count, sizeof *added);
    double *subtracted = added + count;
    for (uint32_t i = 0; i < terms.count; i++) {
        const struct db_term *term = &db->terms.items[terms.at[i]];
        add_context_values(db, term->context, column, term->subtracted ? subtracted : added, error);
    }
    for (size_t thread = 0; thread < count; thread++)
        sums[thread] += db_difference(added[thread], subtracted[thread]);
    free(added);
}

static bool add_across_threads(void *state, uint32_t slot, uint32_t column, double *sums,
                               struct error *error)
{
    struct database *db = state;
    if (column == CALLS_COLUMN || slot >= db->rows.count ||
        !watch_check_throttled(&db->watch, error) || !db_sort_threads(db, error))
        return !failed(error);
    struct db_row row = db->rows.items[slot];
    struct ids terms = buckets_get(&db->terms_by_draft, row.draft);
    uint32_t exclusive = column_index(column_metric(column), EXCLUSIVE);
    if (column != exclusive && row.context != NO_ID)
        add_context_values(db, row.context, column, sums, error);
    else if (terms.count == 1)
        add_context_values(db, db->terms.items[*terms.at].context, exclusive, sums, error);
    else
        add_terms(db, terms, exclusive, sums, error);
    return !failed(error);
}

static void close_database(void *state)
{
    database_free(state);
}

static const struct thread_reader reader = {read_thread, add_across_threads, identify_thread,
                                            close_database};

bool db_attach_threads(struct database *db, struct error *error)
{
    const struct db_file *meta = &db->files[DB_META];
    db_record header = db_section(meta, META_ID_NAMES, ID_NAMES_HEADER_SIZE, error);
    struct db_array names = db_read_array(meta, header, &id_names_layout, error);
    for (uint64_t kind = 0; kind < names.count; kind++)
        array_push(&db->id_kind_names, db_string(meta, db_element(names, kind), error));

    uint32_t count = 0;
    for (uint64_t position = 0; position < db->profiles.count; position++)
        count += db_is_thread(db, position);
    if (count > LIMIT_THREADS)
        fail(error, "%s: past the limit of %d threads", db->files[DB_PROFILE].path, LIMIT_THREADS);
    if (failed(error) || !count)
        return false;
    db->profile->threads = (struct threads){count, &reader, .state = db};
    return true;
}
