#include "load/hpcxml/profile_db.h"

#include "base/array.h"
#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/watch.h"
#include "load/hpctoolkit.h"
#include "load/hpcxml/thread_links.h"
#include "load/id_table.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "HPCPROF-profdb__"

/* Sizes, and offsets within their records. */
enum { HEADER_BYTES = 40, HEADER_MAJOR = 16, HEADER_PROFILE_COUNT = 18, HEADER_TABLE = 32 };
enum {
    ROW_BYTES = 52,
    ROW_LABEL = 0,
    ROW_VALUE_COUNT = 32,
    ROW_CONTEXT_COUNT = 40,
    ROW_VALUES_OFFSET = 44
};
enum { VALUE_BYTES = 10, VALUE_METRIC = 8, CONTEXT_BYTES = 12, CONTEXT_FIRST_VALUE = 4 };
/* An element of a thread's label, such as RANK 3. */
enum { ID_BYTES = 18, ID_LOGICAL = 10, ID_KIND_MASK = 0x3fff, MAX_IDS = 16 };

/* The values of the summary or of one thread. */
struct block {
    /* The file offsets of its row in the table of profiles, its values and its contexts. */
    uint64_t row, values, contexts;
    uint64_t value_count;
    uint32_t context_count;
    bool is_ready;    /* prepare_search has been called */
    uint64_t *sorted; /* keys as from context_key; NULL if the file has them in order */
    struct thread identity;
};

struct profile_db {
    char *path;
    struct bytes bytes;
    struct watch watch;
    struct error *load_error;
    struct block summary;
    ARRAY(struct block) threads;
    id_list ids; /* by slot: the context's id in the file */
    struct map column_by_metric_id;
};

static uint64_t number_at(const struct profile_db *db, uint64_t offset, size_t width)
{
    return read_unsigned(db->bytes.at + offset, width, ENDIAN_BIG);
}

static bool check_bounds(const struct profile_db *db, uint64_t offset, uint64_t count,
                         uint64_t size, const char *what, struct error *error)
{
    return bytes_in_bounds(db->bytes, offset, count, size) ||
           fail_at_byte(error, db->path, offset, "truncated: the file ends before %s does", what);
}

static bool read_row(const struct profile_db *db, uint64_t row, struct block *block,
                     struct error *error)
{
    *block = (struct block){.row = row,
                            .values = number_at(db, row + ROW_VALUES_OFFSET, 8),
                            .value_count = number_at(db, row + ROW_VALUE_COUNT, 8),
                            .context_count = (uint32_t)number_at(db, row + ROW_CONTEXT_COUNT, 4)};
    if (!block->context_count)
        return true;
    block->contexts = block->values + block->value_count * VALUE_BYTES;
    return check_bounds(db, block->values, block->value_count, VALUE_BYTES, "a profile", error) &&
           check_bounds(db, block->contexts, block->context_count + UINT64_C(1), CONTEXT_BYTES,
                        "a profile", error);
}

static bool read_table(struct profile_db *db, struct error *error)
{
    if (!check_bounds(db, 0, 1, HEADER_BYTES, "its header", error))
        return false;
    if (!bytes_start_with(db->bytes, MAGIC) || number_at(db, HEADER_MAJOR, 1) != 1)
        return fail_at_byte(error, db->path, 0, "not the profile.db of a version 4.0 experiment");
    uint64_t count = number_at(db, HEADER_PROFILE_COUNT, 4);
    uint64_t table = number_at(db, HEADER_TABLE, 8);
    if (!count)
        return fail_at_byte(error, db->path, HEADER_PROFILE_COUNT, "there is no summary profile");
    if (!check_bounds(db, table, count, ROW_BYTES, "its table of profiles", error) ||
        !read_row(db, table, &db->summary, error))
        return false;
    if (count - 1 > LIMIT_THREADS)
        return fail(error, "%s: past the limit of %d threads", db->path, LIMIT_THREADS);
    array_extend(&db->threads, count - 1);
    array_each (thread, &db->threads)
        if (!read_row(db, table += ROW_BYTES, thread, error))
            return false;
    return true;
}

struct profile_db *profile_db_open(const char *path, struct error *error)
{
    struct profile_db *db = allocate(1, sizeof *db);
    db->path = format_text("%s", path);
    db->load_error = error;
    watch_add(&db->watch, path, WATCH_MAPPED);
    if (bytes_map(&db->bytes, path, error) && read_table(db, error))
        return db;
    profile_db_close(db);
    return NULL;
}

void profile_db_close(struct profile_db *db)
{
    if (!db)
        return;
    free(db->summary.sorted);
    array_each (thread, &db->threads)
        free(thread->sorted);
    array_free(&db->threads);
    array_free(&db->ids);
    map_free(&db->column_by_metric_id);
    bytes_unmap(&db->bytes);
    watch_free(&db->watch);
    free(db->path);
    free(db);
}

/* Returns the n-th context's key: its id in the high half, and its position in the file in the low
 * half. The order is the file's until prepare_search has run, and by id afterwards. */
static uint64_t context_key(const struct profile_db *db, const struct block *block, uint32_t n)
{
    if (block->sorted)
        return block->sorted[n];
    uint64_t id = number_at(db, block->contexts + (uint64_t)n * CONTEXT_BYTES, 4);
    return map_key((uint32_t)id, n);
}

static int by_key(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void prepare_search(const struct profile_db *db, struct block *block)
{
    block->is_ready = true;
    uint32_t count = block->context_count;
    uint32_t ordered = 1;
    while (ordered < count && context_key(db, block, ordered - 1) < context_key(db, block, ordered))
        ordered++;
    if (ordered >= count)
        return;
    uint64_t *keys = allocate(count, sizeof *keys);
    for (uint32_t at = 0; at < count; at++)
        keys[at] = context_key(db, block, at);
    qsort(keys, count, sizeof *keys, by_key);
    block->sorted = keys;
}

static uint32_t find_context(const struct profile_db *db, struct block *block, uint32_t context)
{
    if (!block->is_ready)
        prepare_search(db, block);
    for (uint32_t low = 0, high = block->context_count; context != NO_ID && low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t key = context_key(db, block, middle);
        if (key >> 32 == context)
            return (uint32_t)key;
        if (key >> 32 < context)
            low = middle + 1;
        else
            high = middle;
    }
    return NO_ID;
}

static struct db_values find_values(const struct profile_db *db, struct block *block,
                                    uint32_t context, struct error *error)
{
    struct db_values none = {db, error, 0, 0};
    uint32_t position = find_context(db, block, context);
    if (position == NO_ID)
        return none;
    uint64_t entry = block->contexts + (uint64_t)position * CONTEXT_BYTES;
    uint64_t first = number_at(db, entry + CONTEXT_FIRST_VALUE, 8);
    uint64_t end = number_at(db, entry + CONTEXT_BYTES + CONTEXT_FIRST_VALUE, 8);
    if (first <= end && end <= block->value_count && end - first <= UINT16_MAX + 1)
        return (struct db_values){db, error, block->values + first * VALUE_BYTES, end - first};
    fail_at_byte(error, db->path, entry, "a context's values lie outside its profile");
    return none;
}

struct db_values profile_db_summary(struct profile_db *db, uint32_t context)
{
    return find_values(db, &db->summary, context, db->load_error);
}

bool db_values_next(struct db_values *values, struct db_value *value)
{
    if (!values->count)
        return false;
    const struct profile_db *db = values->db;
    value->amount = read_double(db->bytes.at + values->offset, ENDIAN_BIG);
    value->metric_id = (uint16_t)number_at(db, values->offset + VALUE_METRIC, 2);
    if (!isfinite(value->amount))
        return fail_at_byte(values->error, db->path, values->offset,
                            "a value is not a finite number");
    values->offset += VALUE_BYTES;
    values->count--;
    return true;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    struct profile_db *db = state;
    struct cell_sums sums = {0};
    watch_check(&db->watch, error);
    for (uint32_t slot = 0; slot < db->ids.count && !failed(error); slot++) {
        struct db_values context_values =
            find_values(db, &db->threads.items[thread], db->ids.items[slot], error);
        for (struct db_value value; db_values_next(&context_values, &value);) {
            uint32_t column = map_get(&db->column_by_metric_id, value.metric_id);
            if (column != NO_ID && slot_has_column(slot, column))
                cell_sums_add(&sums, column, value.amount);
        }
        cell_sums_put(&sums, values, slot);
    }
    cell_sums_free(&sums);
    return !failed(error) && watch_check(&db->watch, error);
}

static bool add_across_threads(void *state, uint32_t slot, uint32_t column, double *sums,
                               struct error *error)
{
    struct profile_db *db = state;
    if (slot >= db->ids.count || !slot_has_column(slot, column))
        return true;
    watch_check_throttled(&db->watch, error);
    for (size_t thread = 0; thread < db->threads.count && !failed(error); thread++) {
        struct db_values context_values =
            find_values(db, &db->threads.items[thread], db->ids.items[slot], error);
        for (struct db_value value; db_values_next(&context_values, &value);)
            if (map_get(&db->column_by_metric_id, value.metric_id) == column)
                sums[thread] += value.amount;
    }
    return !failed(error);
}

static void close_reader(void *state)
{
    profile_db_close(state);
}

static const struct thread_reader reader = {read_thread, add_across_threads, NULL, close_reader};

/* Makes a label like "rank 3 thread 1". The node is dropped if there is a rank, so that labels sort
 * by rank. */
static bool read_label(const struct profile_db *db, struct block *thread, struct profile *profile,
                       const struct tables *tables)
{
    struct error *error = db->load_error;
    uint64_t label = number_at(db, thread->row + ROW_LABEL, 8);
    if (!check_bounds(db, label, 1, 2, "a thread's label", error))
        return false;
    uint64_t count = number_at(db, label, 2);
    if (!check_bounds(db, label + 2, count, ID_BYTES, "a thread's label", error))
        return false;

    char text[MAX_IDS * 48] = "";
    size_t size = 0;
    thread->identity = thread_unknown();
    for (uint64_t i = 0, id_offset = label + 2; i < count && i < MAX_IDS;
         i++, id_offset += ID_BYTES) {
        name_id name =
            id_table_get(&tables->id_kind_names, number_at(db, id_offset, 2) & ID_KIND_MASK);
        const char *kind = name == NO_ID ? "id" : profile_text(profile, name);
        id_tuple_apply(profile, &thread->identity, kind, number_at(db, id_offset + ID_LOGICAL, 8));
        if (strcmp(kind, "RANK") == 0)
            size = 0;
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%.24s %" PRIu64,
                                 size ? " " : "", kind, number_at(db, id_offset + ID_LOGICAL, 8));
    }
    for (char *letter = text; *letter; letter++)
        if (isascii(*letter))
            *letter = (char)tolower(*letter);
    thread->identity.label = profile_sprintf(profile, "%s", size ? text : "thread");
    return true;
}

static int by_label(const void *left, const void *right)
{
    const struct block *a = left;
    const struct block *b = right;
    int order = strverscmp(a->identity.label, b->identity.label);
    return order ? order : COMPARE(a->row, b->row);
}

uint32_t profile_db_position(const struct profile_db *db, uint32_t thread)
{
    return (uint32_t)((db->threads.items[thread].row - db->summary.row) / ROW_BYTES);
}

bool profile_db_attach(struct profile_db *db, struct profile *profile, const struct tables *tables,
                       id_list *ids)
{
    profile->threads = (struct threads){.reader = &reader, .state = db};
    db->ids = *ids;
    *ids = (id_list){0};
    if (!watch_check(&db->watch, db->load_error))
        return false;
    array_each (thread, &db->threads)
        if (!read_label(db, thread, profile, tables))
            return false;
    array_sort(&db->threads, by_label);
    array_each (thread, &db->threads)
        profile_add_thread(profile, thread->identity);
    if (!db->threads.count) {
        profile_close_threads(profile);
        return true;
    }

    thread_link_list links = thread_links_find(tables, profile);
    array_each (link, &links)
        map_put(&db->column_by_metric_id, link->source->id, link->column);
    array_free(&links);
    return true;
}
