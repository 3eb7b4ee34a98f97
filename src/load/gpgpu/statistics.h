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
    name_id ptx_name;
    uint32_t line;
    size_t first_counter, end_counter;
};

/* A zeroed one is empty. */
struct statistics {
    ARRAY(struct statistics_row) rows; /* by PTX name, then by line */
    ARRAY(struct counter) counters;    /* those that are not 0 */
};

/* Adds the metrics that the profile lacks, and closes the input. Free the result even on failure.
 */
bool statistics_read(struct statistics *statistics, struct load *load, struct input *input);
void statistics_free(struct statistics *statistics);

/* Adds the ratios and chooses the first columns, once the profile has its values. */
void statistics_finish_metrics(struct profile *profile);
