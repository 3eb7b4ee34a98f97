/* The costs of all records, added up as they are stored. Only the end tells which metrics and ranks
 * there are, and which side of a metric has to be worked out. */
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
    uint64_t last_record[SIDES]; /* that had a value for it */
    uint32_t number;             /* in the profile, or NO_ID */
};

/* The records of one file that tell one rank, or none. */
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

/* `line` is the frame itself if the record has none. */
void cali_sums_add(struct cali_sums *sums, uint32_t source, uint32_t frame, uint32_t line,
                   struct attribute *attribute, double value);

/* Corrects the times that were stored since `stored` had this many entries. */
void cali_sums_take_as_microseconds(struct cali_sums *sums, size_t first_entry);

/* Gives the profile its metrics, threads, tree and values. */
void cali_sums_commit(struct cali_sums *sums);
void cali_sums_free(struct cali_sums *sums);
