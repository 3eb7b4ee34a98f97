/* The shape of a profile that knows who called whom, but no whole stacks.
 *
 * A loader makes nodes, arcs and lines and tallies their slots. If it has only exclusive costs and
 * arcs, graph_solve works out the rest; otherwise it fills the total and both slots of each node.
 */
#pragma once

#include "base/array.h"
#include "base/buckets.h"
#include "model/code.h"

struct profile;

struct node {
    uint32_t procedure;
    /* 0 for the procedure over all its callers, which flat, callers and callees show. Any other
     * number makes a node for the tree alone, where a profile knows a little of the path. */
    uint32_t context;
    uint32_t slot;      /* all its costs, and its calls from other procedures */
    uint32_t component; /* the cycle that it belongs to, or else itself */
    enum kind kind;
    bool estimated;   /* its inclusive cost */
    bool absorbed;    /* its exclusive cost holds an estimated share of hidden callees' */
    bool is_junction; /* only carries calls through hidden procedures, and has no row at the top */
};

/* The part of a node that hangs straight under the total: with any cell here it is a root. For a
 * member of a cycle, the part that hangs under the cycle: itself and its arcs that leave. */
static inline uint32_t node_top_slot(const struct node *node)
{
    return node->slot + 1;
}

enum arc_cost { ARC_MEASURED, ARC_ESTIMATED, ARC_UNKNOWN };

/* Its slot holds the calls and their inclusive cost. Both ends have a context, or neither. */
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

/* Its slot holds a part of the node's exclusive cost. */
struct node_instruction {
    uint32_t node, instruction;
    uint32_t slot;
};

struct graph {
    ARRAY(struct node) nodes;
    ARRAY(struct arc) arcs;
    ARRAY(struct node_line) lines;
    ARRAY(struct node_instruction) instructions;

    bool arcs_have_exclusive; /* measured; otherwise an arc gets its share of the callee's */
    bool counts_self_calls;   /* in the call count that a procedure shows */
    bool has_estimated_instructions;
    bool solved; /* by graph_solve: no path between components comes back */

    /* Set by graph_link. */
    struct buckets arcs_out, arcs_in, members;

    struct map
        cycle_names; /* by node: the first of its members' names, which outlasts its number */

    /* What has one of these slots is there only in case a single thread has a cost in it. */
    uint32_t first_spare_slot, spare_slots;

    uint32_t slot_count;
    bool keeps_indexes; /* once it is finished, since threads are still to be added */
    struct index node_index, arc_index, line_index, instruction_index;
    uint32_t last_arc, last_line; /* that were asked for */
};

/* Each returns the position of the one that is asked for, and makes it if there is none. */
uint32_t graph_node(struct profile *profile, uint32_t procedure, uint32_t context);
uint32_t graph_arc(struct profile *profile, uint32_t caller, uint32_t callee, struct place site);
uint32_t graph_line(struct profile *profile, uint32_t node, struct place place);
/* The same, but this returns its slot. */
uint32_t graph_instruction_slot(struct profile *profile, uint32_t node, uint32_t instruction);

/* A new arc in any case, for a loader that learns its site later. */
uint32_t graph_append_arc(struct profile *profile, uint32_t caller, uint32_t callee);

/* A new line in any case, which graph_line finds only once it is indexed. */
void graph_append_line(struct profile *profile, uint32_t node, struct place place);
void graph_index_lines(struct graph *graph, uint32_t first, uint32_t count);
/* A new procedure and its node, for a loader that tells procedures apart itself. No lookup will
 * find either. */
uint32_t graph_append_node(struct profile *profile, struct procedure procedure);

/* Makes room for that many of both to be appended. */
void graph_reserve(struct profile *profile, size_t nodes, size_t arcs);

void graph_link(struct graph *graph);
void graph_free(struct graph *graph);

static inline bool graph_slot_is_spare(const struct graph *graph, uint32_t slot)
{
    return slot - graph->first_spare_slot < graph->spare_slots;
}

static inline bool graph_in_cycle(const struct graph *graph, uint32_t node)
{
    return graph->nodes.items[node].component != node;
}

/* Whether a node's top slot tells what is a root, and so belongs in a copy of the graph that will
 * be solved again. In a cycle, solving has put something else there. */
static inline bool graph_top_is_root(const struct graph *graph, uint32_t node)
{
    return !graph_in_cycle(graph, node) && graph->nodes.items[node].kind != KIND_CYCLE;
}

/* Whether it leads to itself, or stays in one cycle. */
static inline bool graph_arc_is_inner(const struct graph *graph, const struct arc *arc)
{
    return graph->nodes.items[arc->caller].component == graph->nodes.items[arc->callee].component;
}
