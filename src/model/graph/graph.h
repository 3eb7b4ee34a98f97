/* The shape of a profile that knows who called whom, but no whole stacks.
 *
 * A loader adds nodes, arcs and lines, and fills their slots. If it knows only exclusive costs and
 * arcs, graph_solve computes the rest. Otherwise the loader must also fill the total and both slots
 * of each node. */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "model/code.h"

struct profile;

struct node {
    uint32_t procedure;
    /* 0 for the node that covers all calls of the procedure, which the flat, callers and callees
     * views show. A profile with partial call paths adds nodes with other numbers, which only the
     * tree view shows. */
    uint32_t context;
    uint32_t slot;      /* holds its costs, and the number of calls from other procedures */
    uint32_t component; /* the node of the cycle that it belongs to, or else its own number */
    enum kind kind;
    bool estimated;            /* its inclusive cost is an estimate */
    bool includes_hidden_cost; /* hiding or collapsing made its exclusive cost an estimate */
    bool is_junction;          /* a hidden node that stays to carry calls; see transform/payers.h */
};

/* A node's second slot. It holds the cost that the node has as a root, directly under the total,
 * and a node with any cell here is a root. For a member of a cycle, it instead holds the cost that
 * appears under the cycle: the member's exclusive cost and that of its calls out of the cycle. */
static inline uint32_t node_root_slot(const struct node *node)
{
    return node->slot + 1;
}

/* How well an arc's inclusive cost is known, from best to worst. graph_solve marks recursive arcs
 * as unknown. */
enum arc_cost { ARC_MEASURED, ARC_ESTIMATED, ARC_UNKNOWN };

/* The calls from one node to another at one call site. The slot holds their number and their
 * inclusive cost. Either both nodes have context 0, or neither has. */
struct arc {
    uint32_t caller, callee; /* nodes */
    struct place site;
    uint32_t slot;
    enum arc_cost cost;
};

/* A source line of a node; its slot holds exclusive costs. A node either has no lines, or they hold
 * all its exclusive cost, with line 0 for what cannot be placed. */
struct node_line {
    uint32_t node;
    struct place place;
    uint32_t slot;
};

/* An instruction of a node. The slot holds the node's exclusive cost at that instruction. */
struct node_instruction {
    uint32_t node, instruction;
    uint32_t slot;
};

struct graph {
    ARRAY(struct node) nodes;
    ARRAY(struct arc) arcs;
    ARRAY(struct node_line) lines;
    ARRAY(struct node_instruction) instructions;

    bool arcs_have_exclusive;        /* an arc's slot also holds the callee's exclusive cost */
    bool counts_self_calls;          /* a procedure's call count includes its direct recursion */
    bool has_estimated_instructions; /* collapsing has scaled some instructions' costs */
    bool solved;                     /* graph_solve has run, so each cycle has a node of its own */

    /* Set by graph_build_adjacency. By node: its outgoing arcs, its incoming arcs, and the nodes
     * whose `component` it is. A cycle's node is among its own members. */
    struct buckets arcs_out, arcs_in, members;

    /* Maps a cycle's node to the first of its members' names in alphabetical order. That name
     * identifies the cycle across runs. */
    struct map cycle_names;

    /* Nodes, arcs and lines with these slots have no cost in the sum of all threads. They exist
     * because a single thread may need them after hiding. */
    uint32_t first_spare_slot, spare_slot_count;

    uint32_t slot_count; /* not counting TOTAL_SLOT */
    bool keeps_indexes; /* profile_finish leaves the indexes, since threads are still to be added */
    struct index node_index, arc_index, line_index, instruction_index;
};

/* Each finds or adds the node, arc or line, and returns its position. */
uint32_t graph_intern_node(struct profile *profile, uint32_t procedure, uint32_t context);
uint32_t graph_intern_arc(struct profile *profile, uint32_t caller, uint32_t callee,
                          struct place site);
uint32_t graph_intern_line(struct profile *profile, uint32_t node, struct place place);
/* Finds or adds the node's instruction, and returns its slot. */
uint32_t graph_instruction_slot(struct profile *profile, uint32_t node, uint32_t instruction);

/* Always adds an arc. This is for a loader that learns the call site later. */
uint32_t graph_append_arc(struct profile *profile, uint32_t caller, uint32_t callee);

/* Always adds a line. graph_intern_line finds it only after graph_index_lines, which indexes
 * `count` lines from position `first` on. */
void graph_append_line(struct profile *profile, uint32_t node, struct place place);
void graph_index_lines(struct graph *graph, uint32_t first, uint32_t count);
/* Adds a procedure and its node, and returns the node. The caller must avoid duplicates itself.
 * Neither graph_intern_node nor profile_intern_procedure will find the two. */
uint32_t graph_append_node(struct profile *profile, struct procedure procedure);

/* Reserves memory for that many nodes and arcs. */
void graph_reserve(struct profile *profile, size_t nodes, size_t arcs);

void graph_build_adjacency(struct graph *graph);
void graph_free(struct graph *graph);

static inline bool graph_slot_is_spare(const struct graph *graph, uint32_t slot)
{
    /* An earlier slot wraps around to a large number. */
    return slot - graph->first_spare_slot < graph->spare_slot_count;
}

static inline bool graph_in_cycle(const struct graph *graph, uint32_t node)
{
    return graph->nodes.items[node].component != node;
}

/* Whether the node is neither a cycle nor a member of one. Only such a node's root slot may be
 * copied into a graph that will be solved again, since solving uses the slot differently in a
 * cycle. */
static inline bool graph_is_outside_cycles(const struct graph *graph, uint32_t node)
{
    return !graph_in_cycle(graph, node) && graph->nodes.items[node].kind != KIND_CYCLE;
}

/* Whether the arc is a direct recursion, or stays inside one cycle. */
static inline bool graph_arc_is_recursive(const struct graph *graph, const struct arc *arc)
{
    return graph->nodes.items[arc->caller].component == graph->nodes.items[arc->callee].component;
}
