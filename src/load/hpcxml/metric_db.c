#include "load/hpcxml/metric_db.h"

#include "base/array.h"
#include "base/directory.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/watch.h"
#include "load/hpcxml/metric_db_name.h"
#include "load/hpcxml/thread_links.h"
#include "load/rank_files.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "HPCPROF-metricdb__"
/* The "joined" file is the one in which hpcviewer has concatenated all threads' files. */
#define JOINED_NAME "experiment-1.mdb"
#define JOINED_END "\xff\xff\xff\xff\xde\xad\xf0\x0d"

/* Sizes, and offsets within their records. */
enum { HEADER_BYTES = 32, HEADER_NODES = 24, HEADER_COLUMNS = 28, VALUE_BYTES = 8 };
enum { JOINED_HEADER_BYTES = 8, JOINED_COUNT = 4, JOINED_END_BYTES = 8 };
enum { ENTRY_BYTES = 16, ENTRY_THREAD = 4, ENTRY_OFFSET = 8 };

/* Linux allows a process 65,530 memory mappings by default, and a baseline run needs some too. */
enum { MAX_KEPT_MAPPINGS = 20000 };

struct db_thread {
    struct metric_db_name name;
    char *path;           /* NULL if the thread is in the joined file */
    uint64_t offset;      /* in the joined file */
    size_t position;      /* in the order of discovery */
    struct bytes mapping; /* kept after the first plot across threads, to make the next one fast */
};

/* A column of the profile, and its position among the columns of a thread's table. */
struct column_link {
    uint32_t column;
    uint64_t position;
};

struct metric_db {
    ARRAY(struct db_thread) threads;
    char *joined_path;
    struct bytes joined;
    struct watch watch; /* of the joined file, or else by thread */

    id_list ids; /* by slot: the scope's id, which gives its row in a thread's table */
    ARRAY(struct column_link) links;
    /* The rows and columns that each table must have, according to the XML file. */
    uint64_t nodes_needed, columns_needed, columns_declared;
};

/* One thread's table of values. */
struct thread_table {
    const char *path;
    struct bytes file;
    struct bytes own_mapping; /* the same as `file` if it was mapped for this table; else empty */
    uint64_t values_offset, column_count;
};

static uint64_t number_at(struct bytes bytes, uint64_t offset, size_t width)
{
    return read_unsigned(bytes.at + offset, width, ENDIAN_BIG);
}

static bool list_joined_threads(struct metric_db *db, struct error *error)
{
    if (!bytes_map(&db->joined, db->joined_path, error))
        return false;
    struct bytes file = db->joined;
    if (file.size < JOINED_HEADER_BYTES + JOINED_END_BYTES ||
        memcmp(file.at + file.size - JOINED_END_BYTES, JOINED_END, JOINED_END_BYTES) != 0)
        return fail_at_byte(error, db->joined_path, file.size, "truncated: it has no end mark");
    uint64_t count = number_at(file, JOINED_COUNT, 4);
    if (!bytes_in_bounds(file, JOINED_HEADER_BYTES, count, ENTRY_BYTES))
        return fail_at_byte(error, db->joined_path, JOINED_COUNT,
                            "more threads are announced than the file can hold");
    /* One thread past the limit is enough for profile_add_thread to report it. */
    for (uint64_t i = 0; i < count && i <= LIMIT_THREADS; i++) {
        uint64_t entry = JOINED_HEADER_BYTES + i * ENTRY_BYTES;
        array_push(&db->threads,
                   (struct db_thread){.name = {.rank = number_at(file, entry, 4),
                                               .thread = number_at(file, entry + ENTRY_THREAD, 4)},
                                      .offset = number_at(file, entry + ENTRY_OFFSET, 8),
                                      .position = i});
    }
    return true;
}

static void list_thread_files(struct metric_db *db, struct profile *profile, const char *pattern)
{
    path_list paths = {0};
    DIR *listable = opendir(profile->directory);
    if (listable)
        closedir(listable);
    else
        profile_warn(profile, "%s: %s; any files of single ranks or threads in it are left out",
                     profile->directory, strerror(errno));
    path_list_matching(&paths, profile->directory, pattern);
    for (size_t i = 0; i < paths.count; i++) {
        struct db_thread thread = {.path = paths.items[i], .position = i};
        if (!metric_db_name_parse(&thread.name, profile, thread.path))
            thread.name = (struct metric_db_name){.rank = NO_NUMBER};
        array_push(&db->threads, thread);
    }
    array_free(&paths);
}

static int by_rank_and_number(const void *left, const void *right)
{
    const struct db_thread *a = left;
    const struct db_thread *b = right;
    return a->name.rank != b->name.rank       ? COMPARE(a->name.rank, b->name.rank)
           : a->name.thread != b->name.thread ? COMPARE(a->name.thread, b->name.thread)
                                              : COMPARE(a->position, b->position);
}

struct metric_db *metric_db_find(struct profile *profile, const struct tables *tables)
{
    if (!tables->thread_columns.count)
        return NULL;
    struct metric_db *db = allocate(1, sizeof *db);
    db->joined_path = path_join(profile->directory, JOINED_NAME);
    struct error error = {0};
    if (path_is_regular(db->joined_path) && !list_joined_threads(db, &error))
        profile_warn(profile, "%s; its threads are left out", error.text);
    if (!db->threads.count)
        list_thread_files(db, profile,
                          profile_text(profile, tables->thread_columns.items[0].pattern));
    array_sort(&db->threads, by_rank_and_number);
    array_each (thread, &db->threads)
        if (thread->path)
            watch_add(&db->watch, thread->path, WATCH_REOPENED);
    if (db->threads.count && !db->watch.files.count)
        watch_add(&db->watch, db->joined_path, WATCH_MAPPED);
    if (db->threads.count)
        return db;
    metric_db_close(db);
    return NULL;
}

void metric_db_close(struct metric_db *db)
{
    if (!db)
        return;
    array_each (thread, &db->threads) {
        free(thread->path);
        bytes_unmap(&thread->mapping);
    }
    array_free(&db->threads);
    free(db->joined_path);
    bytes_unmap(&db->joined);
    watch_free(&db->watch);
    array_free(&db->ids);
    array_free(&db->links);
    free(db);
}

static bool check_header(const struct metric_db *db, struct thread_table *table, uint64_t start,
                         struct error *error)
{
    struct bytes file = table->file;
    if (!bytes_in_bounds(file, start, 1, HEADER_BYTES))
        return fail_at_byte(error, table->path, file.size, "truncated in a thread's header");
    if (memcmp(file.at + start, MAGIC, strlen(MAGIC)) != 0)
        return fail_at_byte(error, table->path, start, "not a metric-db header");
    uint64_t nodes = number_at(file, start + HEADER_NODES, 4);
    table->column_count = number_at(file, start + HEADER_COLUMNS, 4);
    table->values_offset = start + HEADER_BYTES;
    if (nodes < db->nodes_needed || table->column_count < db->columns_needed ||
        (db->columns_declared != NO_NUMBER && table->column_count != db->columns_declared))
        return fail_at_byte(error, table->path, start + HEADER_NODES,
                            "its %" PRIu64 " nodes and %" PRIu64 " columns do not fit the XML file",
                            nodes, table->column_count);
    return bytes_in_bounds(file, table->values_offset, nodes * table->column_count, VALUE_BYTES) ||
           fail_at_byte(error, table->path, file.size, "truncated in a thread's values");
}

/* The caller unmaps table->own_mapping, also after a failure. */
static bool open_table(const struct metric_db *db, const struct db_thread *thread,
                       struct thread_table *table, struct error *error)
{
    *table = (struct thread_table){.path = db->joined_path, .file = db->joined};
    if (thread->path) {
        if (!thread->mapping.size && !bytes_map(&table->own_mapping, thread->path, error))
            return false;
        table->path = thread->path;
        table->file = thread->mapping.size ? thread->mapping : table->own_mapping;
    }
    return check_header(db, table, thread->offset, error);
}

/* Returns a thread's value for a slot and column, or 0 if its table has none. A value that is not
 * finite gives 0 too, and sets `error`. */
static double read_value(const struct metric_db *db, const struct thread_table *table,
                         uint32_t slot, const struct column_link *link, struct error *error)
{
    uint32_t id = db->ids.items[slot];
    if (id == NO_ID || id < METRIC_DB_ROOT_ID || !slot_has_column(slot, link->column))
        return 0;
    uint64_t offset =
        table->values_offset +
        VALUE_BYTES * ((id - METRIC_DB_ROOT_ID) * table->column_count + link->position);
    double value = read_double(table->file.at + offset, ENDIAN_BIG);
    if (isfinite(value))
        return value;
    fail_at_byte(error, table->path, offset, "a value is not a finite number");
    return 0;
}

static bool read_thread(void *state, uint32_t thread, struct values *values, struct error *error)
{
    const struct metric_db *db = state;
    struct thread_table table = {0};
    struct cell_sums sums = {0};
    size_t watched_file = db->threads.items[thread].path ? thread : 0;
    bool opened = watch_check_file(&db->watch, watched_file, error) &&
                  open_table(db, &db->threads.items[thread], &table, error);
    for (uint32_t slot = 0; opened && slot < db->ids.count && !failed(error); slot++) {
        array_each (link, &db->links) {
            double value = read_value(db, &table, slot, link, error);
            if (value != 0)
                cell_sums_add(&sums, link->column, value);
        }
        cell_sums_put(&sums, values, slot);
    }
    cell_sums_free(&sums);
    bytes_unmap(&table.own_mapping);
    return !failed(error) && watch_check_file(&db->watch, watched_file, error);
}

static bool add_across_threads(void *state, uint32_t slot, uint32_t column, double *sums,
                               struct error *error)
{
    struct metric_db *db = state;
    watch_check_throttled(&db->watch, error);
    array_each (link, &db->links) {
        if (link->column != column || slot >= db->ids.count)
            continue;
        for (size_t thread = 0; thread < db->threads.count && !failed(error); thread++) {
            struct thread_table table;
            if (open_table(db, &db->threads.items[thread], &table, error))
                sums[thread] += read_value(db, &table, slot, link, error);
            if (table.own_mapping.size && thread < MAX_KEPT_MAPPINGS)
                db->threads.items[thread].mapping = table.own_mapping;
            else
                bytes_unmap(&table.own_mapping);
        }
    }
    return !failed(error);
}

static void close_reader(void *state)
{
    metric_db_close(state);
}

static const struct thread_reader reader = {read_thread, add_across_threads, NULL, close_reader};

static void add_threads(const struct metric_db *db, struct profile *profile)
{
    bool is_multithreaded = false;
    array_each (thread, &db->threads)
        is_multithreaded |= thread->name.thread != 0;
    struct first_program program = {0};
    array_each (thread, &db->threads) {
        profile_add_thread(profile,
                           metric_db_name_to_thread(&thread->name, thread->path, is_multithreaded));
        if (thread->name.program)
            warn_if_other_program(&program, profile, thread->path, thread->name.program);
    }
}

static void link_columns(struct metric_db *db, struct profile *profile, const struct tables *tables)
{
    thread_link_list links = thread_links_find(tables, profile);
    array_each (link, &links) {
        uint64_t position = link->source->position;
        if (position >= UINT32_MAX) {
            profile->metrics.items[column_metric(link->column)].no_threads = true;
            continue;
        }
        array_push(&db->links, (struct column_link){link->column, position});
        if (db->columns_needed <= position)
            db->columns_needed = position + 1;
    }
    array_free(&links);
    db->columns_declared = tables->thread_columns.items[0].columns_in_file;
    array_each (id, &db->ids)
        if (*id != NO_ID && db->nodes_needed < *id)
            db->nodes_needed = *id;
}

static bool add_totals(const struct metric_db *db, const struct db_thread *thread, double *sums,
                       struct error *error)
{
    struct thread_table table;
    if (open_table(db, thread, &table, error))
        array_each (link, &db->links)
            sums[link->column] += read_value(db, &table, TOTAL_SLOT, link, error);
    bytes_unmap(&table.own_mapping);
    return !failed(error);
}

/* Warns of threads that cannot be read. If all can be read, it warns if their totals do not add up
 * to the profile's. */
static void check_threads(const struct metric_db *db, struct profile *profile)
{
    enum { MAX_WARNINGS = 10 };
    size_t unreadable = 0;
    double *sums = allocate(column_count(profile->metrics.count), sizeof *sums);
    array_each (thread, &db->threads) {
        struct error error;
        error.text[0] = '\0';
        if (!add_totals(db, thread, sums, &error) && unreadable++ < MAX_WARNINGS)
            profile_warn(profile, "%s; that thread cannot be selected", error.text);
    }
    if (unreadable > MAX_WARNINGS)
        profile_warn(profile, "%zu more threads cannot be selected", unreadable - MAX_WARNINGS);
    for (size_t i = 0; !unreadable && i < db->links.count; i++)
        if (!check_thread_totals(profile, db->links.items[i].column, sums))
            break;
    free(sums);
}

void metric_db_attach(struct metric_db *db, struct profile *profile, const struct tables *tables,
                      id_list *ids)
{
    profile->threads = (struct threads){.reader = &reader, .state = db};
    db->ids = *ids;
    *ids = (id_list){0};
    add_threads(db, profile);
    link_columns(db, profile, tables);
    check_threads(db, profile);
}
