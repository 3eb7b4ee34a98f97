#include "match/matcher.h"

#include "base/buckets.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/graph.h"

#include <stdlib.h>

enum verdict { UNTRIED, MISSES, MATCHES };

void matcher_free(struct matcher *matcher)
{
    array_free(&matcher->verdicts);
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        free(matcher->tables[direction]);
    *matcher = (struct matcher){0};
}

static bool name_matches(struct matcher *matcher, name_id name)
{
    if (!name)
        return false;
    array_extend(&matcher->verdicts, (size_t)name + 1);
    uint8_t *verdict = &matcher->verdicts.items[name];
    if (*verdict == UNTRIED) {
        bool found = pattern_find(matcher->pattern, profile_text(matcher->profile, name), NULL);
        *verdict = found ? MATCHES : MISSES;
        matcher->any |= found;
    }
    return *verdict == MATCHES;
}

bool matcher_fields(struct matcher *matcher, name_id name, name_id module, name_id file)
{
    if (!matcher->pattern)
        return false;
    enum field field = matcher->pattern->field;
    return name_matches(matcher, field == FIELD_NAME ? name : field == FIELD_FILE ? file : module);
}

bool matcher_procedure(struct matcher *matcher, uint32_t procedure)
{
    const struct procedure *each = &matcher->profile->procedures.items[procedure];
    const struct pattern *pattern = matcher->pattern;
    if (!pattern)
        return procedure == matcher->procedure;
    if (pattern->is_address && (each->address || each->size) &&
        pattern->address - each->address < (each->size ? each->size : 1))
        return true;
    return matcher_fields(matcher, each->name, each->module, each->place.file);
}

bool matcher_scope(struct matcher *matcher, uint32_t scope)
{
    const struct scope *each = &matcher->profile->tree.items[scope];
    if (kind_is_frame(each->kind))
        return matcher_procedure(matcher, each->procedure);
    return each->kind != KIND_QUIET_LINE &&
           matcher_fields(matcher, each->name, each->kind == KIND_MODULE ? each->name : NO_NAME,
                          each->kind == KIND_FILE ? each->name : NO_NAME);
}

/* Downwards, the matches before each scope. Upwards, whether a frame around it matches. */
static uint32_t *tree_table(struct matcher *matcher, enum direction direction)
{
    const scope_list *tree = &matcher->profile->tree;
    uint32_t *table = allocate(tree->count + 1, sizeof *table);
    for (uint32_t scope = 1; scope < tree->count; scope++) {
        uint32_t asked = direction == TO_CALLERS ? tree->items[scope].parent : scope;
        bool matches = (direction == INTO_CONTEXTS || kind_is_frame(tree->items[asked].kind)) &&
                       matcher_scope(matcher, asked);
        if (direction == TO_CALLERS)
            table[scope] = table[asked] || matches;
        else
            table[scope + 1] = table[scope] + matches;
    }
    return table;
}

struct flood {
    uint32_t *reaches;
    id_list pending;
};

static void flood_to(struct flood *flood, uint32_t node)
{
    if (!flood->reaches[node])
        array_push(&flood->pending, node);
    flood->reaches[node] = true;
}

/* Marks the nodes that have this one as a child. */
static void flood_from(struct flood *flood, const struct graph *graph, uint32_t node,
                       enum direction direction)
{
    bool unfolding = direction == INTO_CONTEXTS && graph->solved;
    if (unfolding && graph_in_cycle(graph, node)) {
        flood_to(flood, graph->nodes.items[node].component);
        return;
    }
    struct ids ends = unfolding ? buckets_get(&graph->members, node) : (struct ids){&node, 1};
    for (uint32_t e = 0; e < ends.count; e++) {
        struct ids arcs =
            buckets_get(direction == TO_CALLERS ? &graph->arcs_out : &graph->arcs_in, ends.at[e]);
        for (uint32_t a = 0; a < arcs.count; a++) {
            const struct arc *arc = &graph->arcs.items[arcs.at[a]];
            if (!unfolding || !graph_arc_is_inner(graph, arc))
                flood_to(flood, direction == TO_CALLERS ? arc->callee : arc->caller);
        }
    }
}

static uint32_t *graph_table(struct matcher *matcher, enum direction direction)
{
    const struct graph *graph = &matcher->profile->graph;
    struct flood flood = {.reaches = allocate(graph->nodes.count, sizeof *flood.reaches)};
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        if (matcher_procedure(matcher, graph->nodes.items[node].procedure))
            array_push(&flood.pending, node);
    while (flood.pending.count)
        flood_from(&flood, graph, array_pop(&flood.pending), direction);
    array_free(&flood.pending);
    return flood.reaches;
}

static const uint32_t *table_for(struct matcher *matcher, enum direction direction)
{
    if (!matcher->tables[direction])
        matcher->tables[direction] =
            (matcher->profile->shape == SHAPE_TREE ? tree_table : graph_table)(matcher, direction);
    return matcher->tables[direction];
}

uint32_t matcher_count_inside(struct matcher *matcher, uint32_t scope, enum direction direction)
{
    const uint32_t *before = table_for(matcher, direction);
    return before[matcher->profile->tree.items[scope].end] - before[scope + 1];
}

bool matcher_reaches(struct matcher *matcher, uint32_t from, enum direction direction)
{
    if (matcher->profile->shape == SHAPE_TREE && direction != TO_CALLERS)
        return matcher_count_inside(matcher, from, direction) > 0;
    return table_for(matcher, direction)[from];
}

bool matcher_check(const struct matcher *matchers, size_t count, struct error *error)
{
    const struct pattern *pattern = matchers->pattern;
    if (failed(&pattern->runaway))
        return fail(error, "%s", pattern->runaway.text);
    for (size_t i = 0; i < count; i++)
        if (matchers[i].any)
            return true;
    return !failed(&pattern->broken) || fail(error, "%s", pattern->broken.text);
}

bool matcher_finds_procedure(const struct profile *profile, const char *pattern)
{
    struct matcher matcher = matcher_for(pattern_new(pattern), profile);
    bool found = false;
    for (uint32_t procedure = 1; !found && procedure < profile->procedures.count; procedure++)
        found = matcher_procedure(&matcher, procedure);
    found |= !matcher_check(&matcher, 1, &(struct error){0});
    pattern_free(matcher.pattern);
    matcher_free(&matcher);
    return found;
}
