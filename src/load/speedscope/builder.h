/* Code shared by the speedscope and .cpuprofile readers: parsing JSON values, and building the
 * profile's tree. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "load/json_scan.h"
#include "load/loader.h"
#include "model/merger.h"

/* The metrics that these formats can have. A file adds its new ones in this order. */
enum stack_metric { WALL_TIME, CPU_TIME, ALLOCATED, FREED, BYTES, SAMPLES, STACK_METRIC_COUNT };

struct stack_builder {
    struct load *load;
    struct merger merger;
    uint32_t metrics_plus_one[STACK_METRIC_COUNT]; /* each one's number in the profile */
    struct {
        double count, weight;
    } samples[STACK_METRIC_COUNT]; /* by metric: the number of samples, and their total cost */
    bool skips_times;              /* timestamps are not wanted, or some cost has no timestamp */

    /* The state of the current file. */
    size_t input; /* its index among the inputs */
    struct json_scan json;
};

typedef ARRAY(double) number_list;

/* Reads a number, and returns NaN for null. Fails on any other value, and on a number so large that
 * sums could overflow. */
double builder_read_number(struct stack_builder *builder);
/* Appends the numbers of an array. If the file ends inside the array, the last number is dropped,
 * since it may have lost digits. */
void builder_read_numbers(struct stack_builder *builder, number_list *numbers);
/* Reads a value and interns its text. Returns NO_NAME for null, an array or an object. */
name_id builder_read_name(struct stack_builder *builder);
/* Enters the next value, and fails if it is not an array. */
bool builder_enter_array(struct stack_builder *builder);

/* Returns the metric's number in the profile, and adds the metric if it is new. */
uint32_t builder_metric(struct stack_builder *builder, enum stack_metric metric);
/* Adds a thread of the current file, and returns its number. The name may be empty. */
uint32_t builder_add_thread(struct stack_builder *builder, const char *name);

struct stack_cost {
    uint32_t thread;
    uint32_t node; /* the stack's node in the merger; 0 for an empty stack */
    enum stack_metric metric;
    double amount;  /* in the metric's unit: seconds, bytes or samples */
    double start;   /* when the cost arose, in seconds, or NaN */
    bool is_sample; /* it counts towards the metric's sampling period */
};

void builder_charge(struct stack_builder *builder, struct stack_cost cost);
/* Stores the tree and its costs in the profile. Call it after the last file. */
void builder_commit(struct stack_builder *builder);

/* Reports an error without a position, for problems found after the file has been parsed. */
#define builder_fail(builder, format, ...)                                                         \
    fail((builder)->load->error, "%s: " format, (builder)->json.input->name, __VA_ARGS__)
