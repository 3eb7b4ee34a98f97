/* Adds up the costs of all records. Only after the last record is it known which metrics and ranks
 * exist, and whether inclusive or exclusive costs have to be computed. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/caliper/attribute.h"
#include "load/loader.h"
#include "model/merger.h"

struct cali_metric {
    name_id name;
    enum cost_kind kind;
    const char *unit;
    uint64_t last_record[SIDE_COUNT]; /* by side: the number of the last record with a value */
    uint32_t number;                  /* its number in the profile, or NO_ID */
};

/* The records of one file that have the same rank, or no rank. */
struct source {
    int64_t rank;
    uint64_t file;   /* an index in load->inputs */
    uint32_t thread; /* NO_ID at first, and for good if the file's ranks share these costs */
};

/* Set `load` and the merger's profile, and leave the rest zero. */
struct cali_sums {
    struct load *load;
    struct merger merger;
    ARRAY(struct cali_metric) metrics;
    ARRAY(struct source) sources;
    struct index metric_index, source_index;
    /* The costs so far. Their threads index `sources`, and their metrics index `metrics`. */
    struct tally stored;
    struct map has_exclusive; /* the set of (file, metric) that have exclusive costs */
    uint64_t record_count;    /* the number of records so far */
};

/* Starts a record, and returns the index of its source. */
uint32_t cali_sums_start_record(struct cali_sums *sums, size_t file, int64_t rank);

/* Adds a cost to the current record. `frame` and `line` are nodes of the merger. If the record has
 * no source line, pass the frame as `line`. */
void cali_sums_add(struct cali_sums *sums, uint32_t source, uint32_t frame, uint32_t line,
                   struct attribute *attribute, double value);

/* Converts the times in `stored`, from this entry on, from microseconds to seconds. */
void cali_sums_from_microseconds(struct cali_sums *sums, size_t first_entry);

/* Gives the profile its metrics, threads, tree and values. */
void cali_sums_commit(struct cali_sums *sums);
void cali_sums_free(struct cali_sums *sums);
