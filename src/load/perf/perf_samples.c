#include "load/perf/perf_samples.h"

#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/scan.h"
#include "base/scan_fixed.h"
#include "load/perf/event_names.h"
#include "load/rank_files.h"
#include "load/stack_files.h"
#include "model/instructions.h"
#include "model/threads/thread.h"
#include "model/time/time_store.h"
#include "model/values.h"
#include "symbols/brief_name.h"
#include "symbols/demangle.h"
#include "symbols/listing.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool perf_samples_open(struct perf_samples *samples, struct load *load)
{
    const struct load_options *options = load->options;
    *samples = (struct perf_samples){load, load->profile, .paths.profile = load->profile,
                                     .skips_times = options->skips_times};
    load->profile->remedies = (struct remedies){
        .more_samples = "perf record -F 10000",
        .whole_stacks = "perf record --call-graph dwarf --user-callchains",
        .symbols = "compile with -g and do not strip, or give --symbols=FILE",
        .lost_samples = "perf record -m 1024, or a lower -F",
        .times = "perf record -T, and keep the field time in perf script -F",
        .off_cpu = "perf record --switch-events --sample-cpu",
    };
    return !options->symbols || symbols_read_listing(&samples->listing, options->symbols,
                                                     options->progress, load->error);
}

void perf_samples_start_file(struct perf_samples *samples, size_t input)
{
    samples->input = input;
    samples->file = thread_unknown();
    samples->latest_time = NO_TIME;
    map_free(&samples->thread_by_id);
    samples->thread_by_id = (struct map){0};
}

static uint32_t add_metric(struct perf_samples *samples, name_id event, const char *unit,
                           uint32_t sum_metric)
{
    const char *name = profile_text(samples->profile, event);
    bool is_one_core_kind = sum_metric != NO_ID;
    uint32_t metric = profile_add_metric(
        samples->profile, (struct metric){name, unit, .is_sampled = true,
                                          .hidden = {is_one_core_kind, is_one_core_kind}});
    map_put(&samples->metrics, event, metric);
    array_extend(&samples->sums, (size_t)metric + 1);
    samples->sums.items[metric] = (struct perf_event_sum){
        .sum_metric = sum_metric, .is_off_cpu = starts_with(name, OFF_CPU_EVENT)};
    return metric;
}

/* On a hybrid processor, the sum over all kinds of core is added before the metric of each kind, so
 * that the sum is shown first. */
static uint32_t find_or_add_metric(struct perf_samples *samples, const struct perf_sample *sample)
{
    uint32_t metric = map_get(&samples->metrics, sample->event);
    if (metric != NO_ID)
        return metric;
    const char *name = profile_text(samples->profile, sample->event);
    char *sum_name = perf_hybrid_sum_name(name);
    const char *unit = sample->has_period ? perf_event_unit(sum_name ? sum_name : name) : "samples";
    uint32_t sum = NO_ID;
    if (sum_name) {
        name_id sum_event = profile_intern(samples->profile, sum_name);
        sum = map_get(&samples->metrics, sum_event);
        if (sum == NO_ID)
            sum = add_metric(samples, sum_event, unit, NO_ID);
    }
    free(sum_name);
    return add_metric(samples, sample->event, unit, sum);
}

static struct perf_thread *thread_by_id(struct perf_samples *samples, int64_t id)
{
    uint32_t at = map_get(&samples->thread_by_id, (uint64_t)id);
    if (at == NO_ID) {
        at = (uint32_t)samples->threads.count;
        array_push(&samples->threads, (struct perf_thread){NO_ID, perf_schedule_empty()});
        map_put(&samples->thread_by_id, (uint64_t)id, at);
    }
    return &samples->threads.items[at];
}

static struct perf_thread *find_or_add_thread(struct perf_samples *samples,
                                              const struct perf_sample *sample)
{
    struct perf_thread *thread = thread_by_id(samples, sample->thread);
    if (thread->profile_index == NO_ID) {
        struct thread identity = samples->file;
        identity.process = sample->process;
        identity.number = sample->thread;
        if (sample->thread != UNKNOWN_NUMBER)
            identity.command = profile_text(samples->profile, sample->command);
        thread->profile_index = rank_file_add_thread(samples->load, samples->input, identity);
    }
    /* Keep the latest name: a rank has its launcher's until it calls exec, and a thread may rename
     * itself. */
    if (sample->thread != UNKNOWN_NUMBER)
        profile_rename_thread(samples->profile, thread->profile_index,
                              profile_text(samples->profile, sample->command));
    return thread;
}

/* Only a single thread has a schedule. Id 0 stands for the idle tasks of all CPUs, and -1 for any
 * thread that has exited. */
static bool has_schedule(int64_t thread)
{
    return thread > 0 && thread != UNKNOWN_NUMBER;
}

/* Stores when the sample's cost arose. The costs in ranges of time must add up to the total, so all
 * times are dropped if one sample has no time, or a weight too large to store. The off-CPU waits
 * that perf sums up have no time either, but are put at that of the latest sample. */
static void record_sample_time(struct perf_samples *samples, const struct perf_sample *sample,
                               struct perf_thread *thread, uint32_t path, uint32_t metric)
{
    bool is_wait = samples->sums.items[metric].is_off_cpu;
    bool is_summed = is_wait && sample->time == NO_TIME;
    int64_t time = is_summed ? samples->latest_time : sample->time;
    samples->skips_times |= time == NO_TIME || sample->weight >= (double)MAX_FIXED_POINT;
    if (samples->skips_times) {
        time_store_free(&samples->paths.times);
        return;
    }
    samples->has_summed_waits |= is_summed;
    if (time > samples->latest_time)
        samples->latest_time = time;
    struct time_record record = {time, (int64_t)sample->weight, path, (uint16_t)metric,
                                 TIME_SAMPLE};
    /* The sample of a single wait is taken when the wait ends. */
    if (is_wait && !is_summed && sample->has_period) {
        record.time -= record.amount;
        record.kind = TIME_SPAN;
    }
    time_store_add(&samples->paths.times, thread->profile_index, record);
    if (!is_wait && has_schedule(sample->thread))
        perf_schedule_sample(&thread->schedule, time, sample->cpu);
}

static void charge(struct perf_samples *samples, const struct perf_sample *sample,
                   struct perf_thread *thread, uint32_t path, uint32_t metric)
{
    merger_add_cost(&samples->paths, thread->profile_index, path, metric, sample->weight);
    record_sample_time(samples, sample, thread, path, metric);
    samples->sums.items[metric].samples++;
    samples->sums.items[metric].weight += sample->weight;
}

void perf_samples_add(struct perf_samples *samples, const struct perf_sample *sample,
                      const id_list *stack)
{
    struct merger *paths = &samples->paths;
    uint32_t path =
        merger_intern_child(paths, (struct scope){0, KIND_ENTRY, .procedure = sample->command});
    for (size_t at = stack->count; at--;)
        path = merger_intern_child(paths,
                                   (struct scope){path, KIND_CALL, .procedure = stack->items[at]});
    uint32_t metric = find_or_add_metric(samples, sample);
    rank_file_add_time_range(samples->load, samples->input, sample->time, sample->time);
    struct perf_thread *thread = find_or_add_thread(samples, sample);
    charge(samples, sample, thread, path, metric);
    uint32_t sum = samples->sums.items[metric].sum_metric;
    if (sum != NO_ID)
        charge(samples, sample, thread, path, sum);
    samples->count++;
}

void perf_samples_switch(struct perf_samples *samples, int64_t thread, int64_t time,
                         enum context_switch change)
{
    if (has_schedule(thread) && time != NO_TIME && !samples->skips_times)
        perf_schedule_switch(&thread_by_id(samples, thread)->schedule, time, change);
}

void perf_samples_end_site(struct perf_samples *samples)
{
    array_push(&samples->site_ends, (uint32_t)samples->calls.count);
}

double *perf_samples_shares(const struct perf_samples *samples, size_t sites)
{
    double *shares = allocate(sites, sizeof *shares);
    array_each (entry, &samples->paths.exclusive_costs.entries) {
        const struct scope *path = &samples->paths.nodes.items[entry->slot];
        if (path->kind == KIND_CALL && column_metric(entry->column) == 0 && entry->value > 0)
            shares[path->procedure] += entry->value / samples->sums.items->weight;
    }
    return shares;
}

static uint32_t first_call(const struct perf_samples *samples, uint32_t site)
{
    return site ? samples->site_ends.items[site - 1] : 0;
}

/* Returns the call in which a path ends, or NULL if the path is only a command. */
static const struct perf_call *innermost_call(const struct perf_samples *samples, uint32_t path)
{
    const struct scope *scope = &samples->paths.nodes.items[path];
    return scope->kind == KIND_CALL ? &samples->calls.items[first_call(samples, scope->procedure)]
                                    : NULL;
}

/* Warns if the files seem to be of different programs. Threads rename themselves, so a path's
 * program is its innermost executable, and its command only if no frame is in an executable. */
static void compare_programs(struct perf_samples *samples)
{
    /* The kernel cuts a command to this length, so an executable's name is cut to match. */
    enum { MAX_COMMAND_LENGTH = 15 };
    const scope_list *paths = &samples->paths.nodes;
    name_id *programs = allocate(paths->count, sizeof *programs);
    for (uint32_t path = 1; path < paths->count; path++) {
        const struct perf_call *call = innermost_call(samples, path);
        const char *module = call ? profile_text(samples->profile, call->module) : "";
        programs[path] = call ? programs[paths->items[path].parent] : paths->items[path].procedure;
        if (perf_is_program(module))
            programs[path] =
                profile_intern_bytes(samples->profile, path_basename(module),
                                     strnlen(path_basename(module), MAX_COMMAND_LENGTH));
    }
    stack_files_check_programs(samples->load, &samples->paths, programs);
    free(programs);
}

/* Returns the procedure of each call. */
static uint32_t *make_procedures(struct perf_samples *samples)
{
    struct profile *profile = samples->profile;
    uint32_t *procedures = allocate(samples->calls.count, sizeof *procedures);
    for (size_t at = 0; at < samples->calls.count; at++) {
        const struct perf_call *call = &samples->calls.items[at];
        name_id name = call->name ? call->name : perf_module_placeholder(profile, call->module);
        procedures[at] = profile_intern_procedure(
            profile, (struct procedure){.name = name, .module = call->module});
    }
    return procedures;
}

/* Places are set after all procedures exist, so that they play no part in matching frames. */
static void place_procedures(struct perf_samples *samples, const uint32_t *procedures)
{
    for (size_t at = 0; at < samples->calls.count; at++) {
        struct place *place = &samples->profile->procedures.items[procedures[at]].place;
        if (!place->file)
            *place = samples->calls.items[at].definition;
    }
}

static struct place call_site(const struct perf_call *caller)
{
    return caller ? caller->place : (struct place){0};
}

/* Adds the calls of the path's last site below `node`, and returns the innermost one's node. */
static uint32_t enter_site(const struct perf_samples *samples, struct merger *tree,
                           const uint32_t *procedures, const struct scope *path, uint32_t node)
{
    const struct perf_call *caller = innermost_call(samples, path->parent);
    uint32_t first = first_call(samples, path->procedure);
    for (uint32_t at = samples->site_ends.items[path->procedure]; at-- > first;) {
        const struct perf_call *call = &samples->calls.items[at];
        node = merger_intern_child(
            tree, (struct scope){node, call->inlined ? KIND_INLINED : KIND_PROCEDURE,
                                 procedures[at], .place = call_site(caller)});
        caller = call;
    }
    return node;
}

static uint32_t enter_command(struct merger *tree, name_id command)
{
    /* The variant keeps a command apart from a procedure of the same name. */
    uint32_t procedure = profile_intern_procedure(
        tree->profile, (struct procedure){.name = command, .variant = KIND_ENTRY});
    return merger_intern_child(tree, (struct scope){0, KIND_ENTRY, .procedure = procedure});
}

static uint32_t enter_instruction(struct merger *tree, const struct perf_call *call, uint32_t node)
{
    struct profile *profile = tree->profile;
    struct instruction instruction = {
        call->code_address, instructions_intern_file(profile, call->code), .place = call->place};
    return merger_intern_child(
        tree, instructions_make_scope(profile, instructions_intern(profile, instruction), node));
}

static void build_tree(struct perf_samples *samples, struct merger *tree)
{
    const scope_list *paths = &samples->paths.nodes;
    uint32_t *procedures = make_procedures(samples);
    uint32_t *nodes = allocate(paths->count, sizeof *nodes);
    for (size_t at = 1; at < paths->count; at++) {
        const struct scope *path = &paths->items[at];
        nodes[at] = path->kind == KIND_ENTRY
                        ? enter_command(tree, path->procedure)
                        : enter_site(samples, tree, procedures, path, nodes[path->parent]);
    }
    uint32_t *leaf_nodes = allocate(paths->count, sizeof *leaf_nodes);
    array_each (entry, &samples->paths.exclusive_costs.entries) {
        const struct perf_call *call = innermost_call(samples, entry->slot);
        uint32_t node = nodes[entry->slot];
        if (call && call->place.line)
            node = merger_intern_child(tree, (struct scope){node, KIND_LINE, .place = call->place});
        if (call && call->code_address && !samples->load->options->skips_lines)
            node = enter_instruction(tree, call, node);
        merger_add_cost(tree, entry->thread, node, column_metric(entry->column), entry->value);
        leaf_nodes[entry->slot] = node;
    }
    time_store_renumber(&samples->paths.times, leaf_nodes, NULL, 0);
    tree->times = samples->paths.times;
    samples->paths.times = (struct time_store){0};
    free(leaf_nodes);
    place_procedures(samples, procedures);
    free(nodes);
    free(procedures);
}

static void set_run_details(struct perf_samples *samples)
{
    struct profile *profile = samples->profile;
    size_t commands = 0;
    array_each (path, &samples->paths.nodes)
        commands += path->kind == KIND_ENTRY;
    if (commands == 1)
        profile->title = profile_text(profile, samples->paths.nodes.items[1].procedure);
    for (size_t metric = 0; metric < samples->sums.count; metric++) {
        struct perf_event_sum sum = samples->sums.items[metric];
        profile->metrics.items[metric].period = sum.weight / (double)sum.samples;
    }
    /* Off-CPU time is not shown first if there is another event. */
    if (samples->sums.count > 1 && samples->sums.items->is_off_cpu)
        profile->default_metric = 1;
    profile_add_fact(profile, "perf", "samples", "%" PRIu64, samples->count);
    rank_files_add_caveat(samples->load, "samples");
    if (!samples->lost)
        return;
    profile->lost_fraction =
        (double)samples->lost / ((double)samples->lost + (double)samples->count);
    profile_warn(profile, "%" PRIu64 " samples (%.1f%%) were lost while recording; try %s",
                 samples->lost, 100 * profile->lost_fraction, profile->remedies.lost_samples);
}

static void store_schedules(struct perf_samples *samples)
{
    array_each (thread, &samples->threads)
        if (thread->profile_index != NO_ID && !samples->skips_times)
            array_each (record, &thread->schedule.records)
                time_store_add_schedule(&samples->paths.times, thread->profile_index, *record);
}

void perf_samples_make_tree(struct perf_samples *samples)
{
    struct merger tree = {.profile = samples->profile};
    index_free(&samples->paths.index);
    build_tree(samples, &tree);
    merger_free(&samples->paths);
    merger_commit(&tree);
    merger_free(&tree);
}

void perf_samples_commit(struct perf_samples *samples)
{
    if (!profile_is_ok(samples->profile))
        return;
    const char *listing = samples->load->options->symbols;
    if (listing)
        perf_name_from_listing(samples->profile, &samples->calls, &samples->listing, listing,
                               samples->brief_names ? demangle_briefly : demangle);
    if (samples->load->input_count > 1)
        compare_programs(samples);
    set_run_details(samples);
    store_schedules(samples);
    perf_samples_make_tree(samples);
    if (samples->load->input_count > 1 && !time_store_ranks_overlap(samples->profile))
        samples->profile->times.caveat =
            "the files' times do not all overlap, as when each node has its own clock; "
            "perf record -k CLOCK_REALTIME aligns them";
    else if (samples->has_summed_waits)
        samples->profile->times.caveat =
            "perf adds up some waits and does not record when they happened, so "
            "their " OFF_CPU_EVENT " counts at the end of the recording";
}

void perf_samples_free(struct perf_samples *samples)
{
    merger_free(&samples->paths);
    symbols_free(&samples->listing);
    map_free(&samples->metrics);
    map_free(&samples->thread_by_id);
    array_each (thread, &samples->threads)
        array_free(&thread->schedule.records);
    array_free(&samples->threads);
    array_free(&samples->sums);
    array_free(&samples->calls);
    array_free(&samples->site_ends);
}
