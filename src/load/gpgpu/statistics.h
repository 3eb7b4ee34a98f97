/* Reads the table of counters that GPGPU-Sim writes, and defines the metrics for its columns. */
#pragma once

#include "base/array.h"
#include "load/loader.h"

#define STATISTICS_HEADER "kernel line :"

struct counter {
    uint32_t metric;
    double value;
};

struct statistics_row {
    name_id ptx_name;                  /* the PTX file's name, as the row gives it */
    uint32_t line;                     /* in the PTX file */
    size_t first_counter, end_counter; /* its range in statistics.counters */
};

/* A zeroed struct is empty. */
struct statistics {
    ARRAY(struct statistics_row) rows; /* sorted by the id of the PTX name, then by line */
    ARRAY(struct counter) counters;    /* those that are not 0 */
};

/* Reads the rows, adds any metrics that the profile lacks, and closes the input. Call
 * statistics_free even after a failure. */
bool statistics_read(struct statistics *statistics, struct load *load, struct input *input);
void statistics_free(struct statistics *statistics);

/* Adds the metrics that are ratios of counters, and chooses which columns are shown at first. The
 * profile must have its values. */
void statistics_finish_metrics(struct profile *profile);
