#include "load/tau/tau_run.h"

#include "base/error.h"
#include "base/index.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/scan.h"
#include "load/tau/tau_hosts.h"
#include "model/profile.h"
#include "model/threads/thread.h"
#include "model/values.h"

#include <stdlib.h>
#include <string.h>

/* Far above any measurement, and small enough that no sum overflows. */
static const double MAX_VALUE = 1e200;

uint32_t tau_thread(struct tau_run *run, struct tau_thread thread)
{
    uint32_t at = index_intern(&run->thread_index, &run->threads, &thread, source);
    if (at >= LIMIT_THREADS)
        profile_fail_limit(run->profile, "threads", LIMIT_THREADS);
    return at;
}

uint32_t tau_metric(struct tau_run *run, const char *name)
{
    struct profile *profile = run->profile;
    name_id id = profile_intern(profile, name);
    uint32_t metric = map_get(&run->metrics, id);
    if (metric != NO_ID)
        return metric;
    bool is_time = strcasestr(name, "time") != NULL;
    metric = profile_add_metric(profile, (struct metric){.name = profile_text(profile, id),
                                                         .unit = is_time ? "microseconds" : NULL});
    if (is_time && !profile->metrics.items[profile->default_metric].unit)
        profile->default_metric = metric;
    map_put(&run->metrics, id, metric);
    return metric;
}

bool tau_register_input(struct tau_run *run, uint32_t thread, uint32_t metric,
                        const struct input *input)
{
    const struct input *inputs = run->load->inputs;
    uint32_t earlier = map_get(&run->inputs_by_metric, map_key(thread, metric));
    if (earlier != NO_ID)
        return &inputs[earlier] == input ||
               fail(input->error,
                    "%s: holds the same thread and metric as %s; open one run at a time",
                    input->name, inputs[earlier].name);
    map_put(&run->inputs_by_metric, map_key(thread, metric), (uint32_t)(input - inputs));
    struct tau_thread *owner = &run->threads.items[thread];
    if (!owner->metric_count++)
        owner->source = input;
    return true;
}

static bool in_group(const char *groups, const char *group)
{
    for (const char *at = groups; (at = strstr(at, group)); at++) {
        size_t before = trimmed_size(groups, (size_t)(at - groups));
        char after = *skip_blanks(at + strlen(group));
        if ((!before || groups[before - 1] == '|') && (!after || after == '|'))
            return true;
    }
    return false;
}

static enum activity activity_from_groups(const char *groups)
{
    static const struct {
        const char *group;
        enum activity activity;
    } hints[] = {
        {"TAU_IO", ACTIVITY_IO},           {"TAU_READ", ACTIVITY_IO},
        {"TAU_WRITE", ACTIVITY_IO},        {"MPI-IO", ACTIVITY_IO},
        {"MPI", ACTIVITY_COMMUNICATION},   {"TAU_MESSAGE", ACTIVITY_COMMUNICATION},
        {"SHMEM", ACTIVITY_COMMUNICATION},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (in_group(groups, hints[i].group))
            return hints[i].activity;
    return ACTIVITY_COMPUTE;
}

/* OPARI, the OpenMP instrumenter, times a construct from "enter" to "exit", and the user's code in
 * it from "begin" to "end". So the exclusive time of a barrier's or a lock's outer timer is
 * waiting. */
static bool is_opari_wait(const char *name)
{
    static const char *const waits[] = {"barrier enter/exit", "critical enter/exit",
                                        "ordered enter/exit", "taskwait begin/end",
                                        "omp_set_lock",       "omp_set_nest_lock"};
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        if (strstr(name, waits[i]))
            return true;
    return false;
}

uint32_t tau_entry_path(struct tau_run *run, const char *name, size_t size, const char *groups)
{
    static const char *const redundant_groups[] = {"TAU_PARAM", "TAU_CALLSITE",
                                                   "TAU_CALLPATH_DERIVED", "KERNEL_GROUPS"};
    for (size_t i = 0; i < COUNT_OF(redundant_groups); i++)
        if (in_group(groups, redundant_groups[i]))
            return EMPTY_PATH;
    run->has_phases |= in_group(groups, "TAU_PHASE");
    run->has_user_timers |= !strstr(groups, "KTAU_");

    uint32_t at = tau_intern_path(&run->paths, name, size);
    struct tau_path path = tau_path_at(&run->paths, at);
    bool is_sample = path.length > 1 && tau_last_step(&run->paths, at).tag == TAG_SAMPLE;
    if (path.length == 1 && path.timer_prefix == at) {
        struct procedure *timer =
            &run->profile->procedures.items[tau_last_step(&run->paths, at).procedure];
        const char *text = profile_text(run->profile, timer->name);
        timer->activity_hint =
            is_opari_wait(text) ? ACTIVITY_THREADING : activity_from_groups(groups);
        timer->is_parallel = strstr(text, "parallel begin/end") != NULL;
    }
    return path.timer_prefix == at || is_sample ? at : EMPTY_PATH;
}

void tau_store(struct tau_run *run, enum tau_source source, uint32_t thread, uint32_t path,
               uint32_t column, double value)
{
    array_extend(&run->in_store[source], (size_t)path + 1);
    run->in_store[source].items[path] = true;
    thread_store_add_cell(run->stores[source], thread, path, column, value);
}

void tau_add_entry(struct tau_run *run, uint32_t thread, struct tau_entry entry)
{
    if (!entry.path || (entry.calls == 0 && entry.exclusive == 0 && entry.inclusive == 0))
        return;
    struct tau_path path = tau_path_at(&run->paths, entry.path);
    uint32_t exclusive = column_index(entry.metric, EXCLUSIVE);
    if (path.timer_prefix != entry.path) {
        tally_add(&run->samples, thread, entry.path, exclusive, entry.exclusive);
        run->sample_count += entry.calls;
        return;
    }
    tau_store(run, TAU_TIMERS, thread, entry.path, CALLS_COLUMN, entry.calls);
    tau_store(run, TAU_TIMERS, thread, entry.path, exclusive, entry.exclusive);
    tau_store(run, TAU_TIMERS, thread, entry.path, column_index(entry.metric, INCLUSIVE),
              entry.inclusive);
    if (run->max_path_length < path.length)
        run->max_path_length = path.length;
}

static bool is_white_space(char c)
{
    return is_blank(c) || c == '\r' || c == '\n';
}

bool tau_scan_value(const char **at, double *value)
{
    while (is_white_space(**at))
        ++*at;
    if (!scan_real(at, value) || (**at && !is_white_space(**at)) || *value > MAX_VALUE)
        return false;
    if (*value <= 0)
        *value = 0;
    return true;
}

/* A label omits the context or the thread number if that is 0 for all threads. */
static void add_threads(struct tau_run *run)
{
    struct profile *profile = run->profile;
    bool has_contexts = false;
    bool has_threads = false;
    array_each (listed, &run->threads) {
        has_contexts |= listed->context != 0;
        has_threads |= listed->thread != 0;
    }
    array_each (listed, &run->threads) {
        const char *label =
            listed->node == UNSET_NODE
                ? "unnumbered process"
                : profile_sprintf(profile, "%s %ju", run->has_user_timers ? "rank" : "process",
                                  listed->node);
        if (has_contexts)
            label = profile_sprintf(profile, "%s context %ju", label, listed->context);
        if (has_threads)
            label = profile_sprintf(profile, "%s thread %ju", label, listed->thread);
        if (listed->file_name)
            label = profile_text(profile, (name_id)listed->file_name);
        struct thread thread = thread_unknown();
        thread.label = label;
        thread.node = tau_find_host(run, listed);
        if (listed->file_name)
            thread.file = label;
        else {
            thread.rank = listed->node == UNSET_NODE ? UNKNOWN_NUMBER : (int64_t)listed->node;
            thread.number = (int64_t)listed->thread;
        }
        profile_add_thread(profile, thread);
    }
}

static void warn_of_missing_metrics(struct tau_run *run)
{
    struct profile *profile = run->profile;
    size_t incomplete = 0;
    uint32_t example = 0;
    for (uint32_t thread = 0; thread < profile->threads.count; thread++)
        if (run->threads.items[thread].metric_count < profile->metrics.count && !incomplete++)
            example = thread;
    for (uint32_t metric = 0; incomplete && metric < profile->metrics.count; metric++)
        if (map_get(&run->inputs_by_metric, map_key(example, metric)) == NO_ID) {
            profile_warn_incomplete(
                profile, "%s has no values of %s; threads with such a gap: %zu of %u",
                profile_thread(profile, example).label, profile->metrics.items[metric].name,
                incomplete, profile->threads.count);
            return;
        }
}

/* Samples cover the same time as the timers, so in one metric it would count twice. */
static void add_sampled_metrics(struct tau_run *run)
{
    struct profile *profile = run->profile;
    size_t count = profile->metrics.count;
    /* By metric: at first whether it has samples, and then the new metric for them. */
    uint32_t *sampled = allocate(count, sizeof *sampled);
    array_each (cell, &run->samples.entries)
        sampled[column_metric(cell->column)] = 1;
    for (size_t at = 0; at < count; at++) {
        struct metric metric = profile->metrics.items[at];
        if (!sampled[at])
            continue;
        metric.name = profile_sprintf(profile, "%s (sampled)", metric.name);
        metric.description = "what the timers measured, measured again by sampling";
        sampled[at] = profile_add_metric(profile, metric);
    }
    index_free(&run->samples.index);
    array_each (cell, &run->samples.entries) {
        uint32_t metric = sampled[column_metric(cell->column)];
        cell->column = column_index(metric, EXCLUSIVE);
        if (run->sample_count > 0)
            profile->metrics.items[metric].period += cell->value / run->sample_count;
    }
    free(sampled);
}

void tau_finish_run(struct tau_run *run)
{
    add_threads(run);
    warn_of_missing_metrics(run);
    add_sampled_metrics(run);
    tau_commit_facts(&run->facts);
    if (!run->in_store[TAU_TIMERS].count && !run->samples.entries.count)
        profile_add_caveat(run->profile, "the profile holds no timer");
}

void tau_run_free(struct tau_run *run)
{
    tau_paths_free(&run->paths);
    tau_facts_free(&run->facts);
    array_free(&run->threads);
    index_free(&run->thread_index);
    map_free(&run->metrics);
    map_free(&run->inputs_by_metric);
    map_free(&run->hosts);
    for (enum tau_source source = 0; source < TAU_SOURCE_COUNT; source++) {
        thread_store_free(run->stores[source]);
        array_free(&run->in_store[source]);
    }
    tally_free(&run->samples);
}
