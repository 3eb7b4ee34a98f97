#include "study/shapes/own_entries.h"

#include "base/buckets.h"
#include "base/memory.h"
#include "model/code.h"
#include "model/instructions.h"

#include <stdlib.h>

static void list_scopes(const struct profile *profile, own_entry_list *entries)
{
    const struct scope *scopes = profile->tree.items;
    uint32_t *hosts = allocate(profile->tree.count, sizeof *hosts);
    for (uint32_t frame = 1; frame < profile->tree.count; frame++) {
        const struct scope *scope = &scopes[frame];
        bool is_host =
            kind_is_frame(scope->kind) && (scope->kind != KIND_INLINED || !hosts[scope->parent]);
        hosts[frame] = is_host ? scope->procedure : hosts[scope->parent];
        if (!kind_is_frame(scope->kind))
            continue;
        array_push(entries, (struct own_entry){frame, scope->procedure, NO_ID, hosts[frame]});
        for (uint32_t at = frame + 1; at < scope->end;
             at = kind_is_frame(scopes[at].kind) ? scopes[at].end : at + 1) {
            uint32_t instruction = instructions_find_by_scope(profile, at);
            if (instruction != NO_ID)
                array_push(entries,
                           (struct own_entry){at, scope->procedure, instruction, hosts[frame]});
        }
    }
    free(hosts);
}

static void list_nodes(const struct graph *graph, own_entry_list *entries)
{
    struct buckets by_node = buckets_by(&graph->instructions, node, graph->nodes.count);
    for (uint32_t at = 0; at < graph->nodes.count; at++) {
        const struct node *node = &graph->nodes.items[at];
        if (node->context || node->kind == KIND_CYCLE)
            continue;
        array_push(entries,
                   (struct own_entry){node->slot, node->procedure, NO_ID, node->procedure});
        struct ids instructions = buckets_get(&by_node, at);
        for (uint32_t i = 0; i < instructions.count; i++) {
            const struct node_instruction *instruction =
                &graph->instructions.items[instructions.at[i]];
            array_push(entries, (struct own_entry){instruction->slot, node->procedure,
                                                   instruction->instruction, node->procedure});
        }
    }
    buckets_free(&by_node);
}

own_entry_list own_entries_list(const struct profile *profile)
{
    own_entry_list entries = {0};
    /* A profile has either scopes or nodes, so one of these adds nothing. */
    list_scopes(profile, &entries);
    list_nodes(&profile->graph, &entries);
    return entries;
}
