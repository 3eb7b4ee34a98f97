#include "load/gmon/build.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/scan.h"
#include "load/gmon/program.h"
#include "load/gmon/shares.h"
#include "model/cost_writer.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/threads/thread_store.h"
#include "model/value_sums.h"
#include "model/values.h"
#include "symbols/demangle.h"
#include "symbols/executable.h"
#include "symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

/* A histogram's dimension is the unit of its samples, usually "seconds". */
static uint32_t find_or_add_metric(struct profile *profile, struct map *known,
                                   const char *dimension)
{
    dimension = skip_blanks(dimension);
    name_id unit =
        profile_intern_bytes(profile, dimension, trimmed_size(dimension, strlen(dimension)));
    name_id seconds = profile_intern(profile, "seconds");
    unit = unit ? unit : seconds;
    if (map_get(known, unit) == NO_ID) {
        const char *text = profile_text(profile, unit);
        struct metric metric = {.name = unit == seconds ? "time" : text, .unit = text};
        map_put(known, unit, profile_add_metric(profile, metric));
    }
    return map_get(known, unit);
}

static void add_metrics(struct gmon_run *run, struct profile *profile)
{
    struct map known = {0};
    bool has_blocks = false;
    array_each (file, &run->files) {
        has_blocks |= file->blocks.count > 0;
        array_each (histogram, &file->histograms)
            histogram->metric = find_or_add_metric(profile, &known, histogram->dimension);
    }
    if (!profile->metrics.count)
        find_or_add_metric(profile, &known, "seconds");
    struct metric executions = {"executions", "count", "how often basic blocks were entered",
                                .no_propagation = true};
    if (has_blocks)
        run->executions_metric = profile_add_metric(profile, executions);
    map_free(&known);
}

/* A listing may not say where its last procedure ends, so take that from the histograms. */
static void end_last_symbol(struct gmon_run *run)
{
    struct symbol *last = &array_last(&run->program.symbols.code);
    if (last->end != NO_ADDRESS)
        return;
    uint64_t covering_end = 0;
    array_each (file, &run->files) {
        array_each (histogram, &file->histograms) {
            if (histogram->low > last->start && histogram->low < last->end)
                last->end = histogram->low;
            if (histogram->low <= last->start && histogram->high > covering_end)
                covering_end = histogram->high;
        }
    }
    if (covering_end > last->start)
        last->end = covering_end;
}

static void mark_profiler_code(const struct symbols *symbols, bool *is_profiler)
{
    static const char *const names[] = {
        "mcount", "_mcount", "__mcount", "__mcount_internal", "_gprof_mcount", "__mcleanup"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t address = symbols_address_of(symbols, names[i]);
        const struct symbol *symbol = symbols_at(symbols, address);
        if (symbol && symbol->start == address)
            is_profiler[symbol->owner_index] = true;
    }
}

/* A procedure's `variant` tells it from others of the same name. The variant must not depend on
 * addresses, or a rebuilt program would no longer match its baseline. */
static uint32_t add_symbol_node(const struct gmon_run *run, struct profile *profile,
                                const struct symbol *symbol)
{
    struct procedure procedure = {
        .module = symbol->module ? profile_intern(profile, symbol->module) : run->module,
        .variant = symbol->same_name_count,
        .address = symbol->start,
        .size = symbol->end == NO_ADDRESS ? 0 : symbol->end - symbol->start,
    };
    char *demangled = looks_mangled(symbol->name) ? demangle(symbol->name) : NULL;
    procedure.name = profile_intern(profile, demangled ? demangled : symbol->name);
    if (demangled) /* a class's several destructors demangle to the same name */
        procedure.variant =
            map_key(hash_bytes(symbol->name, strlen(symbol->name)), symbol->same_name_count);
    free(demangled);
    return graph_append_node(profile, procedure);
}

static uint32_t add_section_node(const struct gmon_run *run, struct profile *profile,
                                 const struct section *section)
{
    if (!section)
        return graph_append_node(profile,
                                 (struct procedure){.name = profile_intern(profile, "<unknown>")});
    return graph_append_node(profile,
                             (struct procedure){.name = profile_intern(profile, section->name),
                                                .module = run->module,
                                                .address = section->start,
                                                .size = section->end - section->start});
}

/* Returns the address's section if its name is informative, as .plt is and .text is not. */
static const struct section *informative_section(const struct executable *executable,
                                                 uint64_t address)
{
    const struct section *section = executable_section(executable, address);
    return section && *section->name && strcmp(section->name, ".text") != 0 ? section : NULL;
}

/* Returns the owner of an address, as an index into run->nodes. The owner is the symbol that
 * contains it, or else its section if that is informative, or else the last entry, which stands for
 * unknown code. */
static uint32_t find_owner(const struct gmon_run *run, const struct symbol *symbol,
                           uint64_t address)
{
    if (symbol)
        return symbol->owner_index;
    const struct executable *executable = &run->program.executable;
    const struct section *section = informative_section(executable, address);
    return (
        uint32_t)(run->program.symbols.code.count +
                  (section ? (size_t)(section - executable->code.items) : executable->code.count));
}

uint32_t run_node(const struct gmon_run *run, const struct symbol *symbol, uint64_t address)
{
    return run->nodes.items[find_owner(run, symbol, address)];
}

struct builder {
    struct gmon_run *run;
    struct profile *profile;
    bool *is_used, *is_profiler; /* by owner; see find_owner */
    struct share_sum sum;
    struct index site_index;
    uint32_t *arcs; /* by call: its arc or NO_ID, until count_calls puts the arc's slot there */
};

static void mark_sampled(void *state, const struct share *share)
{
    struct builder *builder = state;
    builder->is_used[find_owner(builder->run, share->symbol, share->address)] = true;
}

/* Returns the call's arc, or NO_ID if the callee is the profiler's own code. */
static uint32_t add_site(struct builder *builder, const struct call *call, size_t width)
{
    struct gmon_run *run = builder->run;
    const struct symbol *callee = symbols_at(&run->program.symbols, call->self);
    struct site site = {call->from, find_owner(run, callee, NO_ADDRESS), 0};
    if (builder->is_profiler[site.callee])
        return NO_ID;

    /* With several files, calls from one address to the same owner share an arc. A single file
     * skips that lookup, and gets an arc for each call. */
    uint32_t new_arc = (uint32_t)run->sites.count;
    uint32_t arc = run->files.count == 1
                       ? new_arc
                       : index_lookup(&builder->site_index, run->sites.items, sizeof site, &site,
                                      offsetof(struct site, caller), new_arc);
    if (arc != new_arc)
        return arc;
    site.caller =
        find_owner(run, program_caller(&run->program, call->from, width, callee), NO_ADDRESS);
    if (builder->is_profiler[site.caller])
        site.caller = find_owner(run, NULL, NO_ADDRESS);
    builder->is_used[site.caller] = builder->is_used[site.callee] = true;
    array_push(&run->sites, site);
    return arc;
}

static void add_sites(struct builder *builder)
{
    struct gmon_run *run = builder->run;
    array_reserve(&run->sites, run->calls.count);
    for (size_t at = 0; at < run->calls.count; at++) {
        builder->arcs[at] =
            meter_step(&builder->profile->meter, 1)
                ? add_site(builder, &run->calls.items[at], run->files.items->layout.width)
                : NO_ID;
    }
    index_free(&builder->site_index);
}

static uint32_t add_node(const struct gmon_run *run, struct profile *profile, size_t owner)
{
    const struct symbols *symbols = &run->program.symbols;
    const struct executable *executable = &run->program.executable;
    if (owner < symbols->code.count)
        return add_symbol_node(run, profile, &symbols->code.items[owner]);
    size_t section = owner - symbols->code.count;
    return add_section_node(
        run, profile, section < executable->code.count ? &executable->code.items[section] : NULL);
}

/* Adds nodes in address order. Bins and arcs come in that order too, which avoids cache misses. */
static void add_nodes(const struct builder *builder, size_t owner_count)
{
    struct gmon_run *run = builder->run;
    size_t used_count = 0;
    for (size_t owner = 0; owner < owner_count; owner++)
        used_count += builder->is_used[owner];
    graph_reserve(builder->profile, used_count, run->sites.count);
    for (size_t owner = 0; owner < owner_count; owner++) {
        bool wanted = builder->is_used[owner] && !builder->is_profiler[owner];
        array_push(&run->nodes, wanted ? add_node(run, builder->profile, owner) : NO_ID);
    }
}

static void charge_procedure(void *state, const struct share *share)
{
    struct builder *builder = state;
    struct gmon_run *run = builder->run;
    uint32_t node = run_node(run, share->symbol, share->address);
    if (node != NO_ID) {
        share_sum_add(&builder->sum, builder->profile->graph.nodes.items[node].slot, share, 1);
    } else if (share->metric == 0) {
        run->profiler_samples += share->count;
        run->profiler_cost += share->count / share->rate;
    }
}

static void add_arcs(struct builder *builder)
{
    struct gmon_run *run = builder->run;
    array_each (site, &run->sites)
        graph_append_arc(builder->profile, run->nodes.items[site->caller],
                         run->nodes.items[site->callee]);
}

/* Stores the call counts. The counts of single threads are indexed by call so far. They are
 * reindexed by the slots of the arcs, and handed to the profile. */
static void count_calls(struct builder *builder)
{
    struct gmon_run *run = builder->run;
    struct profile *profile = builder->profile;
    uint32_t *slots = builder->arcs;
    struct value_sums sums = {.values = &profile->values};
    for (size_t at = 0; at < run->calls.count; at++) {
        if (slots[at] == NO_ID)
            continue;
        slots[at] = profile->graph.arcs.items[slots[at]].slot;
        value_sums_add(&sums, slots[at],
                       (struct cells){&(struct cell){CALLS_COLUMN, run->calls.items[at].count}, 1});
    }
    value_sums_free(&sums);
    array_free(&run->calls);
    if (run->store) {
        thread_store_renumber_slots(run->store, slots);
        thread_store_attach(run->store, &profile->threads);
    }
    run->store = NULL;
}

void run_build_graph(struct gmon_run *run, struct profile *profile)
{
    const struct program *program = &run->program;
    profile->shape = SHAPE_GRAPH;
    if (program->executable.path)
        run->module = profile_intern(profile, path_basename(program->executable.path));
    add_metrics(run, profile);
    end_last_symbol(run);

    size_t owner_count = find_owner(run, NULL, NO_ADDRESS) + (size_t)1;
    struct builder builder = {run,
                              profile,
                              allocate(owner_count, sizeof(bool)),
                              allocate(owner_count, sizeof(bool)),
                              {.costs = &run->costs},
                              .arcs = allocate(run->calls.count, sizeof(uint32_t))};
    mark_profiler_code(&program->symbols, builder.is_profiler);
    shares_each(run, mark_sampled, &builder);
    add_sites(&builder);
    add_nodes(&builder, owner_count);
    add_arcs(&builder);
    count_calls(&builder);
    free(builder.arcs);
    run->costs = cost_writer_for(profile);
    shares_each(run, charge_procedure, &builder);
    share_sum_flush(&builder.sum);
    free(builder.is_used);
    free(builder.is_profiler);
}
