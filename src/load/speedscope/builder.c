#include "load/speedscope/builder.h"

#include "base/array.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/rank_files.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/time/time_store.h"
#include "model/time/times.h"

#include <math.h>
#include <string.h>

double builder_read_number(struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    enum json_kind kind = json_value(json);
    const char *at = json->text;
    double value = NAN;
    bool is_null = kind == JSON_WORD && json->size == strlen("null") && starts_with(at, "null");
    if (!is_null && json_is_valid(json) &&
        (kind != JSON_WORD || !scan_real(&at, &value) || at != json->text + json->size ||
         fabs(value) > 1e100))
        json_fail(json, "expected a number");
    return value;
}

bool builder_enter_array(struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    if (json_value(json) != JSON_ARRAY && json_is_valid(json))
        json_fail(json, "expected an array");
    return json_is_valid(json);
}

void builder_read_numbers(struct stack_builder *builder, number_list *numbers)
{
    size_t old_count = numbers->count;
    for (builder_enter_array(builder); json_element(&builder->json);) {
        double number = builder_read_number(builder);
        array_push(numbers, number);
    }
    if (!json_is_valid(&builder->json) && numbers->count > old_count)
        numbers->count--;
}

name_id builder_read_name(struct stack_builder *builder)
{
    struct json_scan *json = &builder->json;
    return json_scalar(json) ? profile_intern_bytes(builder->load->profile, json->text, json->size)
                             : NO_NAME;
}

uint32_t builder_metric(struct stack_builder *builder, enum stack_metric metric)
{
    static const char *const names_and_units[STACK_METRIC_COUNT][2] = {
        [WALL_TIME] = {"time", "seconds"},    [CPU_TIME] = {"cpu time", "seconds"},
        [ALLOCATED] = {"allocated", "bytes"}, [FREED] = {"freed", "bytes"},
        [BYTES] = {"bytes", "bytes"},         [SAMPLES] = {"samples", NULL},
    };
    if (!builder->metrics_plus_one[metric])
        builder->metrics_plus_one[metric] =
            1 + profile_add_metric(builder->load->profile,
                                   (struct metric){names_and_units[metric][0],
                                                   .unit = names_and_units[metric][1]});
    return builder->metrics_plus_one[metric] - 1;
}

uint32_t builder_add_thread(struct stack_builder *builder, const char *name)
{
    struct profile *profile = builder->load->profile;
    struct thread thread = rank_file_identity(builder->load, builder->input);
    /* py-spy puts empty quotes after the number of a thread that has no name. */
    size_t size = strlen(name) - (ends_with(name, " \"\"") ? strlen(" \"\"") : 0);
    if (size)
        thread.label = profile_sprintf(profile, "%s%s%.*s", thread.file ? thread.file : "",
                                       thread.file ? " " : "", (int)size, name);
    else if (!thread.file)
        thread.number = profile->threads.count;
    return profile_add_thread(profile, thread);
}

/* Time ranges must add up to the whole run, so if one cost has no timestamp, all timestamps are
 * dropped. */
static void add_time_record(struct stack_builder *builder, struct stack_cost cost, uint32_t metric)
{
    bool is_span = cost.metric == WALL_TIME || cost.metric == CPU_TIME;
    double start = cost.start * NANOSECONDS_PER_SECOND;
    double amount = is_span ? cost.amount * NANOSECONDS_PER_SECOND : cost.amount;
    /* The negated test is true for a time that is too large, and for a `start` of NaN. */
    builder->skips_times |= !(fabs(start) + amount < (double)MAX_FIXED_POINT / 2);
    if (builder->skips_times) {
        time_store_free(&builder->merger.times);
        return;
    }
    int64_t from = llround(start);
    time_store_add(
        &builder->merger.times, cost.thread,
        (struct time_record){from, is_span ? llround(start + amount) - from : llround(amount),
                             cost.node, (uint16_t)metric, is_span ? TIME_SPAN : TIME_SAMPLE});
}

void builder_charge(struct stack_builder *builder, struct stack_cost cost)
{
    if (cost.amount == 0)
        return;
    if (!cost.node) {
        struct profile *profile = builder->load->profile;
        struct procedure no_stack = {profile_intern(profile, "<no stack>"), .variant = KIND_ENTRY};
        cost.node = merger_intern_child(
            &builder->merger,
            (struct scope){0, KIND_ENTRY,
                           .procedure = profile_intern_procedure(profile, no_stack)});
    }
    uint32_t metric = builder_metric(builder, cost.metric);
    merger_add_cost(&builder->merger, cost.thread, cost.node, metric, cost.amount);
    add_time_record(builder, cost, metric);
    if (cost.is_sample) {
        builder->samples[cost.metric].count += cost.metric == SAMPLES ? cost.amount : 1;
        builder->samples[cost.metric].weight += cost.amount;
    }
}

void builder_commit(struct stack_builder *builder)
{
    for (enum stack_metric at = 0; at < STACK_METRIC_COUNT; at++) {
        if (builder->samples[at].count == 0)
            continue;
        struct metric *metric =
            &builder->load->profile->metrics.items[builder->metrics_plus_one[at] - 1];
        metric->is_sampled = true;
        metric->period = builder->samples[at].weight / builder->samples[at].count;
    }
    /* With timestamps, the sample count must be the last metric (see `first_count_metric` in
     * times.h). If another metric was added after it, the timestamps are dropped. */
    struct profile *profile = builder->load->profile;
    uint32_t samples_plus_one = builder->metrics_plus_one[SAMPLES];
    if (samples_plus_one && samples_plus_one < profile->metrics.count)
        time_store_free(&builder->merger.times);
    else if (samples_plus_one && !builder->skips_times)
        profile->times.first_count_metric = samples_plus_one - 1;
    rank_files_add_caveat(builder->load, "stacks");
    merger_commit(&builder->merger);
}
