#include "report/pprof_exact.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "load/pprof/fields.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/profile.h"
#include "model/unit.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct writer {
    const struct stack_costs *costs;
    const struct profile *profile;
    struct exact_output output;
    wire_buffer message;
    uint32_t *procedures; /* by procedure: its number in the file; 0 until it is written */
    uint32_t procedure_count;
    uint32_t *slots; /* by slot: its number in the file; 0 for the total and omitted slots */
    uint32_t slot_count;

    double *row; /* scratch space for the values of one slot */
    wire_buffer cell_slots, cell_columns, cell_values;
};

static void finish_message(struct writer *writer, unsigned field)
{
    writer->output.put(writer->output.state, field, &writer->message);
}

static void put_name(struct writer *writer, unsigned field, name_id name)
{
    wire_put_nonzero(&writer->message, field,
                     pprof_string(writer->output.code, profile_text(writer->profile, name)));
}

static void put_place(struct writer *writer, struct place place)
{
    put_name(writer, ITEM_FILE, place.file);
    wire_put_nonzero(&writer->message, ITEM_LINE, place.line);
}

/* Returns a procedure's number in the file. It may write the procedure's message, so call it before
 * you begin another message. */
static uint32_t intern_procedure(struct writer *writer, uint32_t at)
{
    if (at == NO_PROCEDURE || writer->procedures[at])
        return writer->procedures[at];
    const struct procedure *procedure = &writer->profile->procedures.items[at];
    put_name(writer, ITEM_NAME, procedure->name);
    put_name(writer, ITEM_MODULE, procedure->module);
    put_place(writer, procedure->place);
    wire_put_nonzero(&writer->message, ITEM_VARIANT, procedure->variant);
    wire_put_nonzero(&writer->message, ITEM_HINT,
                     POSITION_IN(stored_hints, procedure->activity_hint));
    wire_put_nonzero(&writer->message, ITEM_FLAGS, encode_procedure_flags(procedure));
    finish_message(writer, PROFILE_PROCEDURE);
    return writer->procedures[at] = ++writer->procedure_count;
}

/* Scopes without any cost in or below them are left out, as they are from the stacks. */
static void put_tree(struct writer *writer)
{
    const scope_list *tree = &writer->profile->tree;
    bool *is_used = allocate(tree->count, sizeof *is_used);
    for (size_t at = tree->count; at-- > 1;) {
        is_used[at] |= values_has(writer->costs->run->values, (uint32_t)at);
        is_used[tree->items[at].parent] |= is_used[at];
    }
    for (uint32_t at = 1; at < tree->count; at++) {
        const struct scope *scope = &tree->items[at];
        if (!is_used[at])
            continue;
        if (kind_is_frame(scope->kind))
            wire_put_nonzero(&writer->message, ITEM_PROCEDURE,
                             intern_procedure(writer, scope->procedure));
        wire_put_nonzero(&writer->message, ITEM_OWNER, writer->slots[scope->parent]);
        wire_put_nonzero(&writer->message, ITEM_KIND, POSITION_IN(stored_kinds, scope->kind));
        put_name(writer, ITEM_NAME, scope->name);
        put_place(writer, scope->place);
        finish_message(writer, PROFILE_SCOPE);
        writer->slots[at] = ++writer->slot_count;
    }
    free(is_used);
}

/* Cycles are left out, since the reader solves the graph again. */
static void put_graph(struct writer *writer)
{
    const struct graph *graph = &writer->profile->graph;
    uint32_t *nodes = allocate(graph->nodes.count, sizeof *nodes);
    for (uint32_t at = 0, count = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        if (node->kind == KIND_CYCLE)
            continue;
        wire_put_nonzero(&writer->message, ITEM_PROCEDURE,
                         intern_procedure(writer, node->procedure));
        wire_put_nonzero(&writer->message, ITEM_CONTEXT, node->context);
        wire_put_nonzero(&writer->message, ITEM_KIND, POSITION_IN(stored_kinds, node->kind));
        wire_put_nonzero(&writer->message, ITEM_FLAGS,
                         node->estimated * IS_ESTIMATED |
                             node->includes_hidden_cost * INCLUDES_HIDDEN_COST |
                             node->is_junction * IS_JUNCTION);
        finish_message(writer, PROFILE_NODE);
        nodes[at] = count++;
        writer->slots[node->slot] = ++writer->slot_count;
        /* Each node has a second slot, for its cost as a root of the graph. */
        writer->slot_count++;
        writer->slots[node_root_slot(node)] =
            graph_is_outside_cycles(graph, at) ? writer->slot_count : 0;
    }
    array_each (arc, &graph->arcs) {
        wire_put_nonzero(&writer->message, ITEM_OWNER, nodes[arc->caller]);
        wire_put_nonzero(&writer->message, ITEM_CALLEE, nodes[arc->callee]);
        put_place(writer, arc->site);
        wire_put_nonzero(&writer->message, ITEM_FLAGS,
                         arc->cost == ARC_ESTIMATED ? IS_ESTIMATED
                         : arc->cost == ARC_UNKNOWN ? IS_UNKNOWN
                                                    : 0);
        finish_message(writer, PROFILE_ARC);
        writer->slots[arc->slot] = ++writer->slot_count;
    }
    array_each (line, &graph->lines) {
        wire_put_nonzero(&writer->message, ITEM_OWNER, nodes[line->node]);
        put_place(writer, line->place);
        finish_message(writer, PROFILE_NODE_LINE);
        writer->slots[line->slot] = ++writer->slot_count;
    }
    free(nodes);
}

static void flush_cells(struct writer *writer, uint32_t thread_plus_one)
{
    if (!writer->cell_slots.count)
        return;
    wire_put_nonzero(&writer->message, CELLS_THREAD, thread_plus_one);
    wire_put_message(&writer->message, CELLS_SLOTS, &writer->cell_slots);
    wire_put_message(&writer->message, CELLS_COLUMNS, &writer->cell_columns);
    wire_put_message(&writer->message, CELLS_VALUES, &writer->cell_values);
    finish_message(writer, PROFILE_CELLS);
}

static void add_cell(struct writer *writer, uint32_t slot, uint32_t column, double value)
{
    wire_add_varint(&writer->cell_slots, writer->slots[slot]);
    wire_add_varint(&writer->cell_columns, column);
    wire_add_double(&writer->cell_values, value);
}

/* Writes a slot's values as they are shown, that is, after the profile's formulas are evaluated. */
static void add_slot(struct writer *writer, const struct values *values, uint32_t slot)
{
    const metric_list *metrics = &writer->profile->metrics;
    const id_list *listed = &writer->costs->metrics;
    double *row = memset(writer->row, 0, column_count(metrics->count) * sizeof *row);
    row[CALLS_COLUMN] = NAN;
    values_each (cell, values, slot)
        row[cell.column] = cell.value;
    run_evaluate(writer->costs->run, row, false);
    size_t old_size = writer->cell_slots.count;
    if (isfinite(row[CALLS_COLUMN]))
        add_cell(writer, slot, CALLS_COLUMN, row[CALLS_COLUMN]);
    for (size_t at = 0; at < listed->count; at++) {
        const struct metric *metric = &metrics->items[listed->items[at]];
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            double value = row[column_index(listed->items[at], side)];
            /* A total is stored as inclusive even for a metric that has no such side. */
            if (slot == TOTAL_SLOT && side == INCLUSIVE && metric->lacks_side[side])
                value = values_get(values, slot, column_index(listed->items[at], side));
            if (value != 0 && isfinite(value))
                add_cell(writer, slot, column_index(at, side),
                         value * unit_parse(metric->unit).size);
        }
    }
    /* A slot whose values are all zero still gets a cell, since having one marks a graph's root. */
    if (writer->cell_slots.count == old_size)
        add_cell(writer, slot, column_index(0, INCLUSIVE), 0);
}

static void put_values(struct writer *writer, const struct values *values, uint32_t thread_plus_one)
{
    enum { FLUSH_AFTER_BYTES = 1 << 16 };
    for (uint32_t slot = 0; slot < values->ranges.count; slot++) {
        if (values_has(values, slot) && (slot == TOTAL_SLOT || writer->slots[slot]))
            add_slot(writer, values, slot);
        if (writer->cell_values.count > FLUSH_AFTER_BYTES)
            flush_cells(writer, thread_plus_one);
    }
    flush_cells(writer, thread_plus_one);
}

static void put_threads(struct writer *writer, const struct progress *progress, struct error *error)
{
    const struct threads *threads = &writer->profile->threads;
    const id_list *written_threads = &writer->costs->threads;
    for (uint32_t at = 0; threads->reader && written_threads->count > 1 &&
                          at < written_threads->count && !failed(error);
         at++) {
        struct values values = {0};
        if (progress_report(progress, "reading threads",
                            (double)at / (double)written_threads->count, error) &&
            threads->reader->read_thread(threads->state, written_threads->items[at], &values,
                                         error))
            put_values(writer, &values, at + 1);
        values_free(&values);
    }
}

static void put_description(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    wire_put_nonzero(&writer->message, EXACT_FLAGS,
                     writer->costs->run->shape->is_unfolded * IS_GRAPH |
                         profile->graph.solved * IS_SOLVED |
                         profile->graph.arcs_have_exclusive * ARCS_HAVE_EXCLUSIVE |
                         profile->graph.counts_self_calls * COUNTS_SELF_CALLS |
                         profile->files_follow_lines * FILES_FOLLOW_LINES);
    wire_put_nonzero(&writer->message, EXACT_WHY_NO_CALLS,
                     pprof_string(writer->output.code, profile->why_no_calls));
    finish_message(writer, PROFILE_EXACT);
}

bool pprof_put_exact(const struct stack_costs *costs, struct exact_output output,
                     const struct progress *progress, struct error *error)
{
    const struct profile *profile = costs->run->profile;
    struct writer writer = {
        costs,
        profile,
        output,
        .procedures = allocate(profile->procedures.count, sizeof *writer.procedures),
        .slots = allocate(profile->tree.count + profile->graph.slot_count, sizeof *writer.slots),
        .row = allocate(column_count(profile->metrics.count), sizeof *writer.row)};
    /* A profile has either scopes or nodes, so one of these writes nothing. */
    put_tree(&writer);
    put_graph(&writer);
    put_values(&writer, costs->run->values, 0);
    put_threads(&writer, progress, error);
    put_description(&writer);

    array_free(&writer.message);
    array_free(&writer.cell_slots);
    array_free(&writer.cell_columns);
    array_free(&writer.cell_values);
    free(writer.procedures);
    free(writer.slots);
    free(writer.row);
    return !failed(error);
}
