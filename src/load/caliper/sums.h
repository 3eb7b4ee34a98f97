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
    uint64_t last_record[SIDES]; /* the last record that had a value for it */
    uint32_t number;             /* its number in the profile, or NO_ID */
};

/* The records of one file that have the same rank, or no rank. */
struct source {
    int64_t rank;
    uint64_t file;
    uint32_t thread;
};

/* Set `load` and the merger's profile, and leave the rest zero. */
struct cali_sums {
    struct load *load;
    struct merger merger;
    ARRAY(struct cali_metric) metrics;
    ARRAY(struct source) sources;
    struct index metric_index, source_index;
    struct tally stored;      /* by source and by cali_metric */
    struct map has_exclusive; /* by file and metric */
    uint64_t records;
};

/* Starts a record, and returns its source. */
uint32_t cali_sums_start(struct cali_sums *sums, size_t file, int64_t rank);

/* Adds a cost to the current record. If the record has no line, pass the frame as `line`. */
void cali_sums_add(struct cali_sums *sums, uint32_t source, uint32_t frame, uint32_t line,
                   struct attribute *attribute, double value);

/* Converts the times in `stored`, from this entry on, from microseconds to seconds. */
void cali_sums_take_as_microseconds(struct cali_sums *sums, size_t first_entry);

/* Gives the profile its metrics, threads, tree and values. */
void cali_sums_commit(struct cali_sums *sums);
void cali_sums_free(struct cali_sums *sums);
