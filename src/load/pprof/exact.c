#include "load/pprof/exact.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/protobuf.h"
#include "load/pprof/fields.h"
#include "model/code.h"
#include "model/graph/graph.h"
#include "model/graph/solve.h"
#include "model/merger.h"
#include "model/profile.h"
#include "model/threads/thread_store.h"
#include "model/value_sums.h"
#include "model/values.h"

#include <inttypes.h>
#include <stdlib.h>

struct reader {
    struct proto *proto;
    struct profile *profile;
    const id_list *metrics;
    id_list procedures, nodes, slots; /* map the file's numbers to the profile's */
    struct merger merger;
    struct value_sums sums;
    struct cell_sums cells;
};

/* The fields of a procedure, scope, node, arc or line, by number. */
struct item {
    uint64_t fields[ITEM_FIELD_COUNT];
};

static struct item read_item(struct proto *proto, struct bytes message)
{
    struct item item = {{0}};
    for (struct wire_field field; proto_next(proto, &message, &field);)
        if (field.number < ITEM_FIELD_COUNT)
            item.fields[field.number] = field.value;
    return item;
}

static struct place item_place(struct proto *proto, const struct item *item)
{
    return (struct place){proto_name(proto, item->fields[ITEM_FILE]),
                          (uint32_t)(item->fields[ITEM_LINE] & INT32_MAX)};
}

/* Maps a number in the file to the profile's. Fails and returns 0 if it is undefined. */
static uint32_t look_up(struct reader *reader, const id_list *list, uint64_t number,
                        const char *what)
{
    if (number < list->count)
        return list->items[number];
    proto_fail(reader->proto, "%s %" PRIu64 " is used, but not defined", what, number);
    return 0;
}

static void add_procedure(struct reader *reader, const struct item *item)
{
    struct proto *proto = reader->proto;
    struct procedure procedure = {
        proto_name(proto, item->fields[ITEM_NAME]), proto_name(proto, item->fields[ITEM_MODULE]),
        item_place(proto, item), item->fields[ITEM_VARIANT],
        .activity_hint = DECODE_ENUM(stored_hints, item->fields[ITEM_HINT])};
    decode_procedure_flags(&procedure, item->fields[ITEM_FLAGS]);
    /* A procedure without a name needs a variant, or it could equal NO_PROCEDURE. */
    procedure.variant += !procedure.name && !procedure.variant;
    array_push(&reader->procedures, profile_intern_procedure(reader->profile, procedure));
}

static uint32_t item_procedure(struct reader *reader, const struct item *item)
{
    if (item->fields[ITEM_PROCEDURE] == NO_PROCEDURE)
        proto_fail(reader->proto, "damaged: a frame has no procedure");
    return look_up(reader, &reader->procedures, item->fields[ITEM_PROCEDURE], "procedure");
}

static void add_scope(struct reader *reader, const struct item *item)
{
    enum kind kind = DECODE_ENUM(stored_kinds, item->fields[ITEM_KIND]);
    struct scope scope = {look_up(reader, &reader->slots, item->fields[ITEM_OWNER], "scope"), kind,
                          kind_is_frame(kind) ? item_procedure(reader, item) : NO_PROCEDURE,
                          proto_name(reader->proto, item->fields[ITEM_NAME]),
                          .place = item_place(reader->proto, item)};
    array_push(&reader->slots, merger_intern_child(&reader->merger, scope));
}

static void add_node(struct reader *reader, const struct item *item, bool is_solved)
{
    uint32_t context = is_solved ? 0 : (uint32_t)item->fields[ITEM_CONTEXT];
    uint32_t at = graph_intern_node(reader->profile, item_procedure(reader, item), context);
    struct node *node = &reader->profile->graph.nodes.items[at];
    enum kind kind = DECODE_ENUM(stored_kinds, item->fields[ITEM_KIND]);
    node->kind = kind_is_frame(kind) ? kind : KIND_PROCEDURE;
    node->estimated = item->fields[ITEM_FLAGS] & IS_ESTIMATED;
    node->includes_hidden_cost = item->fields[ITEM_FLAGS] & INCLUDES_HIDDEN_COST;
    node->is_junction = item->fields[ITEM_FLAGS] & IS_JUNCTION;
    array_push(&reader->nodes, at);
    array_push(&reader->slots, node->slot);
    array_push(&reader->slots, node_root_slot(node));
}

static void add_arc(struct reader *reader, const struct item *item)
{
    struct graph *graph = &reader->profile->graph;
    uint32_t caller = look_up(reader, &reader->nodes, item->fields[ITEM_OWNER], "node");
    uint32_t callee = look_up(reader, &reader->nodes, item->fields[ITEM_CALLEE], "node");
    if (failed(reader->proto->input->error))
        return;
    if (!graph->nodes.items[caller].context != !graph->nodes.items[callee].context)
        proto_fail(reader->proto, "damaged: a call joins a context to a whole procedure");
    uint32_t at =
        graph_intern_arc(reader->profile, caller, callee, item_place(reader->proto, item));
    graph->arcs.items[at].cost = item->fields[ITEM_FLAGS] & IS_UNKNOWN     ? ARC_UNKNOWN
                                 : item->fields[ITEM_FLAGS] & IS_ESTIMATED ? ARC_ESTIMATED
                                                                           : ARC_MEASURED;
    array_push(&reader->slots, graph->arcs.items[at].slot);
}

static void add_line(struct reader *reader, const struct item *item)
{
    uint32_t node = look_up(reader, &reader->nodes, item->fields[ITEM_OWNER], "node");
    uint32_t at = graph_intern_line(reader->profile, node, item_place(reader->proto, item));
    array_push(&reader->slots, reader->profile->graph.lines.items[at].slot);
}

static void read_shape(struct reader *reader, bool is_solved)
{
    bool is_graph = reader->profile->shape == SHAPE_GRAPH;
    struct wire_field field;
    for (struct bytes rest = reader->proto->all; proto_next(reader->proto, &rest, &field);) {
        if (field.number < PROFILE_PROCEDURE || field.number > PROFILE_NODE_LINE)
            continue;
        struct item item = read_item(reader->proto, field.bytes);
        if (field.number == PROFILE_PROCEDURE)
            add_procedure(reader, &item);
        else if (is_graph == (field.number == PROFILE_SCOPE))
            proto_fail(reader->proto, "damaged: it has parts of both a tree and a call graph");
        else if (field.number == PROFILE_SCOPE)
            add_scope(reader, &item);
        else if (field.number == PROFILE_NODE)
            add_node(reader, &item, is_solved);
        else if (field.number == PROFILE_ARC)
            add_arc(reader, &item);
        else
            add_line(reader, &item);
    }
    if (is_graph || failed(reader->proto->input->error))
        return;
    /* A tree's slots have been the merger's nodes so far, which the commit renumbers. */
    uint32_t *scopes = merger_commit_tree_only(&reader->merger);
    array_each (slot, &reader->slots)
        *slot = scopes[*slot];
    free(scopes);
}

static void flush_cells(struct reader *reader, uint64_t thread_plus_one, uint32_t slot)
{
    struct cells cells = {reader->cells.cells.items, reader->cells.cells.count};
    if (cells.count && thread_plus_one)
        thread_store_add(thread_store_ensure(&reader->profile->threads),
                         (uint32_t)thread_plus_one - 1, slot, cells);
    else if (cells.count)
        value_sums_add(&reader->sums, slot, cells);
    cell_sums_clear(&reader->cells);
}

static void read_cells(struct reader *reader, struct bytes message)
{
    struct proto *proto = reader->proto;
    struct wire_field fields[CELLS_VALUES + 1] = {{0}};
    for (struct wire_field field; proto_next(proto, &message, &field);)
        if (field.number <= CELLS_VALUES)
            fields[field.number] = field;
    uint64_t thread_plus_one = fields[CELLS_THREAD].value;
    uint32_t threads = reader->profile->threads.count;
    /* A run with a single thread stores only the sum. */
    if (thread_plus_one > (threads > 1 ? threads : 0)) {
        proto_fail(proto, "thread %" PRIu64 " is used, but not defined", thread_plus_one);
        return;
    }
    struct bytes values = fields[CELLS_VALUES].bytes;
    uint32_t last_slot = TOTAL_SLOT;
    for (size_t at = 0; at + sizeof(double) <= values.size && !failed(proto->input->error);
         at += sizeof(double)) {
        double value = read_double(values.at + at, ENDIAN_LITTLE);
        uint64_t number;
        uint64_t column;
        if (wire_read_varint(&fields[CELLS_SLOTS].bytes, &number) != WIRE_OK ||
            wire_read_varint(&fields[CELLS_COLUMNS].bytes, &column) != WIRE_OK ||
            column >= column_count(reader->metrics->count)) {
            proto_fail(proto, "damaged: a value lacks a valid row or column");
            break;
        }
        uint32_t slot = look_up(reader, &reader->slots, number, "slot");
        if (slot != last_slot)
            flush_cells(reader, thread_plus_one, last_slot);
        last_slot = slot;
        if (column != CALLS_COLUMN)
            column = column_index(reader->metrics->items[column_metric((uint32_t)column)],
                                  column_side((uint32_t)column));
        if (proto_value_is_sane(proto, value))
            cell_sums_add(&reader->cells, (uint32_t)column, value);
    }
    flush_cells(reader, thread_plus_one, last_slot);
}

static void restore_metric_flags(struct proto *proto, const id_list *metrics)
{
    struct bytes rest = proto->all;
    struct wire_field field;
    for (size_t at = 0;
         at < metrics->count && proto_next_numbered(proto, &rest, PROFILE_METRIC, &field); at++) {
        struct metric *metric = &proto->profile->metrics.items[metrics->items[at]];
        uint64_t flags = proto_number(proto, field.bytes, METRIC_FLAGS);
        metric->lacks_side[INCLUSIVE] = flags & LACKS_INCLUSIVE;
        metric->lacks_side[EXCLUSIVE] = flags & LACKS_EXCLUSIVE;
        metric->no_propagation = flags & STAYS_LOCAL;
        metric->is_net = flags & IS_NET;
        metric->may_exceed_total = flags & MAY_EXCEED_TOTAL;
        metric->no_threads = flags & HAS_NO_THREADS;
    }
}

void exact_read(struct proto *proto, struct bytes description, const id_list *metrics,
                const struct load *load)
{
    struct profile *profile = proto->profile;
    uint64_t flags = proto_number(proto, description, EXACT_FLAGS);
    const char *why_no_calls = proto_text_in(proto, description, EXACT_WHY_NO_CALLS);
    profile->why_no_calls = *why_no_calls ? why_no_calls : NULL;
    profile->shape = flags & IS_GRAPH ? SHAPE_GRAPH : SHAPE_TREE;
    profile->graph.arcs_have_exclusive = flags & ARCS_HAVE_EXCLUSIVE;
    profile->graph.counts_self_calls = flags & COUNTS_SELF_CALLS;
    profile->files_follow_lines = flags & FILES_FOLLOW_LINES;
    restore_metric_flags(proto, metrics);

    struct reader reader = {proto, profile, metrics, .merger.profile = profile,
                            .sums.values = &profile->values};
    array_push(&reader.procedures, NO_PROCEDURE);
    array_push(&reader.slots, TOTAL_SLOT);
    bool is_solved = flags & IS_GRAPH && flags & IS_SOLVED;
    read_shape(&reader, is_solved);
    thread_store_ensure(&profile->threads);
    struct wire_field field;
    for (struct bytes rest = proto->all; proto_next_numbered(proto, &rest, PROFILE_CELLS, &field);)
        read_cells(&reader, field.bytes);

    array_free(&reader.procedures);
    array_free(&reader.nodes);
    array_free(&reader.slots);
    merger_free(&reader.merger);
    value_sums_free(&reader.sums);
    cell_sums_free(&reader.cells);
    if (is_solved && !failed(load->error))
        graph_solve(load->profile, ARCS_ARE_MEASURED);
}
