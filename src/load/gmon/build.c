/* From a run's addresses to procedures, arcs and their exclusive costs. */
#include "load/gmon/shares.h"

#include "base/path.h"
#include "base/scan.h"
#include "symbols/demangle.h"

static uint32_t metric_of_dimension(struct profile *profile, struct map *known, const char *word)
{
    word = skip_blanks(word);
    name_id unit = profile_span(profile, word, trimmed_size(word, strlen(word)));
    name_id seconds = profile_name(profile, "seconds");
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
            histogram->metric = metric_of_dimension(profile, &known, histogram->dimension);
    }
    if (!profile->metrics.count)
        metric_of_dimension(profile, &known, "seconds");
    struct metric executions = {"executions", "count", "how often basic blocks were entered",
                                .stays_local = true};
    if (has_blocks)
        run->executions = profile_add_metric(profile, executions);
    map_free(&known);
}

/* A listing need not tell where its last procedure ends. Then its histogram does. */
static void end_last_symbol(struct gmon_run *run)
{
    struct symbol *last = &array_last(&run->program.symbols.code);
    if (last->end != NO_ADDRESS)
        return;
    uint64_t own_end = 0;
    array_each (file, &run->files) {
        array_each (histogram, &file->histograms) {
            if (histogram->low > last->start && histogram->low < last->end)
                last->end = histogram->low;
            if (histogram->low <= last->start && histogram->high > own_end)
                own_end = histogram->high;
        }
    }
    if (own_end > last->start)
        last->end = own_end;
}

static bool is_profiler(const char *name)
{
    static const char *const names[] = {
        "mcount", "_mcount", "__mcount", "__mcount_internal", "_gprof_mcount", "__mcleanup"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (name[0] == names[i][0] && strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static uint32_t add_node(struct profile *profile, struct procedure procedure)
{
    return graph_node(profile, profile_procedure(profile, procedure), 0);
}

/* The variant must not depend on addresses, or a rebuilt program would no longer compare. */
static uint32_t add_symbol_node(const struct gmon_run *run, struct profile *profile,
                                const struct symbol *symbol)
{
    if (is_profiler(symbol->name))
        return NO_ID;
    struct procedure procedure = {
        .module = symbol->module ? profile_name(profile, symbol->module) : run->module,
        .variant = symbol->namesakes,
        .address = symbol->start,
        .size = symbol->end == NO_ADDRESS ? 0 : symbol->end - symbol->start,
    };
    char *plain = starts_with(symbol->name, "_Z") ? demangle(symbol->name) : NULL;
    procedure.name = profile_name(profile, plain ? plain : symbol->name);
    if (plain) /* the several destructors of a class demangle alike */
        procedure.variant =
            map_key(hash_bytes(symbol->name, strlen(symbol->name)), symbol->namesakes);
    free(plain);
    return add_node(profile, procedure);
}

static uint32_t add_section_node(const struct gmon_run *run, struct profile *profile,
                                 const struct section *section)
{
    if (!section)
        return add_node(profile, (struct procedure){.name = profile_name(profile, "<unknown>")});
    return add_node(profile, (struct procedure){.name = profile_name(profile, section->name),
                                                .module = run->module,
                                                .address = section->start,
                                                .size = section->end - section->start});
}

/* A section such as .plt says what its code is; .text does not. */
static const struct section *telling_section(const struct executable *executable, uint64_t address)
{
    const struct section *section = executable_section(executable, address);
    return section && *section->name && strcmp(section->name, ".text") != 0 ? section : NULL;
}

uint32_t run_node(struct gmon_run *run, struct profile *profile, const struct symbol *symbol,
                  uint64_t address)
{
    const struct symbols *symbols = &run->program.symbols;
    const struct executable *executable = &run->program.executable;
    const struct section *section = symbol ? NULL : telling_section(executable, address);
    size_t key = symbol    ? symbol->whole
                 : section ? symbols->code.count + (size_t)(section - executable->code.items)
                           : run->node_plus_one.count - 1;
    uint32_t *node_plus_one = &run->node_plus_one.items[key];
    if (!*node_plus_one)
        *node_plus_one = 1 + (symbol ? add_symbol_node(run, profile, &symbols->code.items[key])
                                     : add_section_node(run, profile, section));
    return *node_plus_one - 1;
}

struct builder {
    struct gmon_run *run;
    struct profile *profile;
    struct meter meter;
    struct index site_index;
};

static void charge_procedure(void *state, const struct share *share)
{
    struct builder *builder = state;
    struct gmon_run *run = builder->run;
    uint32_t node = run_node(run, builder->profile, share->symbol, share->address);
    if (node != NO_ID) {
        meter_add(&builder->meter, builder->profile->graph.nodes.items[node].slot, share, 1);
    } else if (share->metric == 0) {
        run->profiler_samples += share->count;
        run->profiler_cost += share->count / share->rate;
    }
}

static uint32_t add_arc(struct builder *builder, const struct call *call, size_t width,
                        const struct symbol *callee)
{
    struct gmon_run *run = builder->run;
    uint32_t to = run_node(run, builder->profile, callee, NO_ADDRESS);
    if (to == NO_ID)
        return NO_ID;
    const struct symbol *caller = program_caller(&run->program, call->from, width, callee);
    uint32_t from = run_node(run, builder->profile, caller, NO_ADDRESS);
    if (from == NO_ID)
        from = run_node(run, builder->profile, NULL, NO_ADDRESS);
    return graph_append_arc(builder->profile, from, to);
}

static void add_call(struct builder *builder, const struct call *call, uint32_t thread)
{
    struct gmon_run *run = builder->run;
    const struct symbols *symbols = &run->program.symbols;
    const struct symbol *callee = symbols_at(symbols, call->self);
    struct site site = {call->from, callee ? (uint32_t)(callee - symbols->code.items) : NO_ID, 0};
    size_t known = run->sites.count;
    uint32_t at = index_intern(&builder->site_index, &run->sites, &site, arc);
    uint32_t *arc = &run->sites.items[at].arc;
    if (at == known)
        *arc = add_arc(builder, call, run->files.items[thread].layout.width, callee);
    if (*arc != NO_ID)
        tally_add(&builder->meter.tally, thread, builder->profile->graph.arcs.items[*arc].slot,
                  CALLS_COLUMN, (double)call->count);
}

void run_build_graph(struct gmon_run *run, struct profile *profile)
{
    const struct executable *executable = &run->program.executable;
    profile->shape = SHAPE_GRAPH;
    run->module = executable->path ? profile_name(profile, path_base(executable->path)) : NO_NAME;
    array_extend(&run->node_plus_one, run->program.symbols.code.count + executable->code.count + 1);
    add_metrics(run, profile);
    end_last_symbol(run);

    struct builder builder = {.run = run, .profile = profile};
    shares_each(run, charge_procedure, &builder);
    for (uint32_t thread = 0; thread < run->files.count; thread++) {
        struct records *file = &run->files.items[thread];
        array_each (call, &file->calls)
            add_call(&builder, call, thread);
        array_free(&file->calls);
    }
    index_free(&builder.site_index);
    meter_commit(&builder.meter, profile);
}
