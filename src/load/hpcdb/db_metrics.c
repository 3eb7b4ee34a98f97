#include "load/hpcdb/db_metrics.h"

#include "base/array.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/scan.h"
#include "load/hpcdb/db_file.h"
#include "load/hpcdb/db_formulas.h"
#include "model/profile.h"
#include "model/values.h"

#include <string.h>

static const struct db_layout metrics_layout = {"metrics", 0x00, 0x08, 4, 0x0c, 1, 32};
static const struct db_layout instances_layout = {"metric scopes", 0x08, 0x18, 2, 0x0d, 1, 16};
static const struct db_layout summaries_layout = {"summaries", 0x10, 0x1a, 2, 0x0e, 1, 24};

enum { METRICS_HEADER_SIZE = 0x10, INSTANCE_KEY_AT = 0x08 };
enum { SUMMARY_FORMULA_AT = 0x08, SUMMARY_COMBINE_AT = 0x10, SUMMARY_KEY_AT = 0x12 };
enum { SCOPE_SIZE = 16, SCOPE_TYPE_AT = 0x08, SCOPE_EXECUTION = 2, SCOPE_TRANSITIVE = 3 };
enum { COMBINE_SUM, COMBINE_MIN, COMBINE_MAX };

/* PER_THREAD is not a summary statistic, but each thread's own value. */
enum statistic {
    SUM,
    MINIMUM,
    MAXIMUM,
    THREAD_COUNT,
    SUM_OF_SQUARES,
    PER_THREAD,
    STORED_STATISTIC_COUNT
};

/* meta.db defines a statistic by a formula of each thread's value ($$), and by how the results are
 * combined. */
static const struct {
    const char *formula;
    uint8_t combine;
    const char *label;
} statistics[PER_THREAD] = {
    [SUM] = {"$$", COMBINE_SUM, NULL},
    [MINIMUM] = {"$$", COMBINE_MIN, "Min"},
    [MAXIMUM] = {"$$", COMBINE_MAX, "Max"},
    [THREAD_COUNT] = {"1", COMBINE_SUM, "Threads"},
    [SUM_OF_SQUARES] = {"($$^2)", COMBINE_SUM, "Squares"},
};

struct stored_metric {
    const char *name;
    uint32_t key_plus_one[STORED_STATISTIC_COUNT][SIDE_COUNT];
    double total;
};

struct reader {
    struct database *db;
    const struct db_file *meta;
    struct error *error;
    db_record header;
    ARRAY(struct stored_metric) metrics;
    uint64_t key_count;
};

static const char *read_text(struct reader *reader, db_record field)
{
    return profile_text(reader->db->profile, db_intern_string(reader->db, field, reader->error));
}

/* Copies a record's metric key into `key_plus_one`. The record's "propagation scope" decides the
 * side: the type "execution" is inclusive, and the type "transitive" is exclusive. Of several
 * transitive scopes, the one named "function" is used. */
static void read_key(struct reader *reader, uint32_t key_plus_one[SIDE_COUNT], db_record record,
                     size_t key_at)
{
    db_record scope = db_deref_required(reader->meta, record, SCOPE_SIZE, reader->error);
    uint32_t key = (uint32_t)db_number(record + key_at, 2);
    if (scope && scope[SCOPE_TYPE_AT] == SCOPE_EXECUTION)
        key_plus_one[INCLUSIVE] = key + 1;
    else if (scope && scope[SCOPE_TYPE_AT] == SCOPE_TRANSITIVE &&
             (!key_plus_one[EXCLUSIVE] || strcmp(read_text(reader, scope), "function") == 0))
        key_plus_one[EXCLUSIVE] = key + 1;
}

static void read_keys(struct reader *reader, db_record record, struct stored_metric *metric)
{
    struct db_array instances = db_read_array_strided(reader->meta, record, reader->header,
                                                      &instances_layout, reader->error);
    struct db_array summaries = db_read_array_strided(reader->meta, record, reader->header,
                                                      &summaries_layout, reader->error);
    reader->key_count += instances.count + summaries.count;
    /* A key has 16 bits, and the threads and the summary each have their own set of keys. */
    if (reader->key_count > 2 * (UINT16_MAX + 1ULL)) {
        db_fail(reader->meta, record, reader->error,
                "damaged: more metrics than 16-bit ids can number");
        return;
    }
    for (uint64_t i = 0; i < instances.count; i++)
        read_key(reader, metric->key_plus_one[PER_THREAD], db_element(instances, i),
                 INSTANCE_KEY_AT);
    for (uint64_t i = 0; i < summaries.count; i++) {
        db_record summary = db_element(summaries, i);
        const char *formula = read_text(reader, summary + SUMMARY_FORMULA_AT);
        for (enum statistic which = SUM; which < PER_THREAD; which++)
            if (summary[SUMMARY_COMBINE_AT] == statistics[which].combine &&
                strcmp(formula, statistics[which].formula) == 0)
                read_key(reader, metric->key_plus_one[which], summary, SUMMARY_KEY_AT);
    }
}

static bool has_statistic(const struct stored_metric *metric, enum statistic which)
{
    return metric->key_plus_one[which][INCLUSIVE] != 0;
}

static double read_total(struct reader *reader, uint64_t position, uint32_t key_plus_one)
{
    struct db_block block = db_profile(reader->db, position, reader->error);
    return db_find_value(&block, 0, key_plus_one - 1, reader->error);
}

static double find_total(struct reader *reader, const struct stored_metric *metric)
{
    if (has_statistic(metric, SUM))
        return read_total(reader, 0, metric->key_plus_one[SUM][INCLUSIVE]);
    double total = 0;
    for (uint64_t at = 0; at < reader->db->profiles.count; at++)
        if (db_is_thread(reader->db, at))
            total += read_total(reader, at, metric->key_plus_one[PER_THREAD][INCLUSIVE]);
    return total;
}

static void read_metric(struct reader *reader, db_record record)
{
    struct stored_metric metric = {.name = read_text(reader, record)};
    read_keys(reader, record, &metric);
    if (!has_statistic(&metric, SUM) && !has_statistic(&metric, PER_THREAD)) {
        profile_warn(reader->db->profile, "%s is left out: it has no inclusive values",
                     metric.name);
        return;
    }
    metric.total = find_total(reader, &metric);
    array_push(&reader->metrics, metric);
}

static void bind_keys(struct db_keys *keys, const uint32_t key_plus_one[SIDE_COUNT],
                      uint32_t metric)
{
    array_extend(&keys->key_plus_one, column_count(metric + 1));
    for (enum side side = INCLUSIVE; side < SIDE_COUNT; side++) {
        keys->key_plus_one.items[column_index(metric, side)] = key_plus_one[side];
        array_extend(&keys->column_by_key, key_plus_one[side]);
        if (key_plus_one[side])
            keys->column_by_key.items[key_plus_one[side] - 1] = column_index(metric, side);
    }
}

static uint32_t add_sum(struct database *db, const struct stored_metric *stored)
{
    const uint32_t *keys = stored->key_plus_one[has_statistic(stored, SUM) ? SUM : PER_THREAD];
    /* A GPU metric named *_ACUMU is a sum over launches, of use only for db_add_gpu_ratios. */
    bool is_ratio_numerator = strstr(stored->name, "_ACUMU") != NULL;
    uint32_t metric = profile_add_metric(
        db->profile, (struct metric){.name = stored->name,
                                     .unit = db_unit_from_name(db->profile, stored->name),
                                     .lacks_side[EXCLUSIVE] = !keys[EXCLUSIVE],
                                     .hidden = {is_ratio_numerator, is_ratio_numerator},
                                     .no_threads = !has_statistic(stored, PER_THREAD)});
    bind_keys(has_statistic(stored, SUM) ? &db->summary_keys : &db->unsummed_keys, keys, metric);
    bind_keys(&db->thread_keys, stored->key_plus_one[PER_THREAD], metric);
    return metric;
}

/* Returns the new metric, or NO_ID if the database lacks that statistic. */
static uint32_t add_statistic(struct database *db, const struct stored_metric *stored,
                              enum statistic which)
{
    if (!has_statistic(stored, which))
        return NO_ID;
    struct profile *profile = db->profile;
    uint32_t metric = profile_add_metric(
        profile, (struct metric){.name = profile_sprintf(profile, "%s: %s", stored->name,
                                                         statistics[which].label),
                                 .unit = db_unit_from_name(profile, stored->name),
                                 .merge = MERGE_UNKNOWN,
                                 .lacks_side[EXCLUSIVE] = !stored->key_plus_one[which][EXCLUSIVE],
                                 .internal = which == THREAD_COUNT || which == SUM_OF_SQUARES,
                                 .no_percent = true,
                                 .no_threads = true});
    bind_keys(&db->summary_keys, stored->key_plus_one[which], metric);
    return metric;
}

static void add_statistics(struct database *db, const struct stored_metric *stored, uint32_t sum)
{
    add_statistic(db, stored, MINIMUM);
    add_statistic(db, stored, MAXIMUM);
    uint32_t threads = add_statistic(db, stored, THREAD_COUNT);
    if (threads != NO_ID)
        db_add_mean_and_deviation(db->profile, sum, threads,
                                  add_statistic(db, stored, SUM_OF_SQUARES));
}

static int by_name(const void *left, const void *right)
{
    const struct stored_metric *a = left;
    const struct stored_metric *b = right;
    return strverscmp(a->name, b->name);
}

/* Drops the metrics whose total is 0, since GPU databases list dozens that were never measured. If
 * all totals are 0, the first metric stays. */
static void drop_empty_metrics(struct reader *reader)
{
    size_t kept = 0;
    array_each (metric, &reader->metrics)
        if (metric->total != 0)
            reader->metrics.items[kept++] = *metric;
    if (!kept)
        profile_add_caveat(reader->db->profile, "nothing was measured: every metric is 0");
    reader->metrics.count = kept ? kept : 1;
}

static void add_metrics(struct reader *reader)
{
    struct database *db = reader->db;
    double max_seconds = 0;
    array_sort(&reader->metrics, by_name);
    drop_empty_metrics(reader);
    array_each (stored, &reader->metrics) {
        uint32_t metric = add_sum(db, stored);
        if (ends_with(stored->name, "(sec)") && stored->total > max_seconds) {
            max_seconds = stored->total;
            db->profile->default_metric = metric;
        }
    }
    db_add_gpu_ratios(db->profile);
    for (uint32_t sum = 0; sum < reader->metrics.count; sum++)
        add_statistics(db, &reader->metrics.items[sum], sum);
}

bool db_check_metrics(const struct db_file *meta, struct error *error)
{
    db_record header = db_section(meta, META_METRICS, METRICS_HEADER_SIZE, error);
    if (db_read_array(meta, header, &metrics_layout, error).count > LIMIT_METRICS)
        db_fail(meta, header, error, "past the limit of %d metrics", LIMIT_METRICS);
    return !failed(error);
}

bool db_read_metrics(struct database *db, struct error *error)
{
    const struct db_file *meta = &db->files[DB_META];
    struct reader reader = {.db = db, .meta = meta, .error = error};
    reader.header = db_section(meta, META_METRICS, METRICS_HEADER_SIZE, error);
    if (!reader.header)
        return false;
    struct db_array records = db_read_array(meta, reader.header, &metrics_layout, error);
    for (uint64_t i = 0; i < records.count && !failed(error); i++)
        read_metric(&reader, db_element(records, i));
    if (!reader.metrics.count)
        db_fail(meta, reader.header, error, "the database has no metrics");
    else if (!failed(error))
        add_metrics(&reader);
    array_free(&reader.metrics);
    return !failed(error);
}
