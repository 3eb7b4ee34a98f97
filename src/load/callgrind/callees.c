#include "load/callgrind/callees.h"

#include "base/array.h"
#include "base/index.h"
#include "base/scan.h"
#include "model/graph/graph.h"
#include "model/profile.h"

#include <string.h>

#define AMBIGUOUS (NO_ID - 1)

uint32_t callgrind_node(struct callgrind *callgrind, struct function function)
{
    array_extend(&callgrind->latest_nodes, (size_t)function.name + 1);
    struct named_node *latest = &callgrind->latest_nodes.items[function.name];
    if (latest->node_plus_one && latest->object == function.object && latest->file == function.file)
        return latest->node_plus_one - 1;
    struct profile *profile = callgrind->profile;
    struct procedure procedure = {function.name ? function.name : profile_intern(profile, UNKNOWN),
                                  function.object, .place = {.file = function.file}};
    uint32_t node = graph_intern_node(profile, profile_intern_procedure(profile, procedure), 0);
    *latest = (struct named_node){function.object, function.file, node + 1};
    return node;
}

uint32_t callgrind_call_slot(struct callgrind *callgrind, struct call call)
{
    struct graph *graph = &callgrind->profile->graph;
    uint32_t arc = index_lookup(&callgrind->call_index, callgrind->calls.items, sizeof call, &call,
                                sizeof call, (uint32_t)callgrind->calls.count);
    if (arc == callgrind->calls.count) {
        array_push(&callgrind->calls, call);
        /* The caller stands in for the callee until callgrind_resolve_calls. */
        graph_append_arc(callgrind->profile, call.caller, call.caller);
        graph->arcs.items[arc].site = call.site;
    }
    return graph->arcs.items[arc].slot;
}

struct entry {
    struct function pattern; /* NO_ID stands for any object or file */
    uint32_t node;           /* AMBIGUOUS if several functions match the pattern */
};

/* An index of the functions that have costs, by their name with or without their object and
 * file. */
struct function_table {
    struct profile *profile;
    ARRAY(struct entry) entries;
    struct index index;
};

static struct function with_wildcards(struct function function, unsigned wildcards)
{
    return (struct function){wildcards & GUESSED_OBJECT ? NO_ID : function.object,
                             wildcards & GUESSED_FILE ? NO_ID : function.file, function.name};
}

static void index_functions(struct function_table *table, unsigned wildcards)
{
    const struct profile *profile = table->profile;
    for (uint32_t node = 0; node < profile->graph.nodes.count; node++) {
        const struct procedure *procedure =
            &profile->procedures.items[profile->graph.nodes.items[node].procedure];
        struct function function = {procedure->module, procedure->place.file, procedure->name};
        struct entry entry = {with_wildcards(function, wildcards), node};
        uint32_t at = index_intern(&table->index, &table->entries, &entry, node);
        if (table->entries.items[at].node != node)
            table->entries.items[at].node = AMBIGUOUS;
    }
}

/* Returns the callee's node, AMBIGUOUS or NO_ID. Where the callee's object or file is guessed, it
 * tries the caller's first, as the format specifies, and then any other. */
static uint32_t look_up(struct function_table *table, struct function callee, unsigned guessed)
{
    for (unsigned wildcards = 0; wildcards <= guessed; wildcards++) {
        struct function pattern = with_wildcards(callee, wildcards & guessed);
        uint32_t at = index_lookup(&table->index, table->entries.items, sizeof(struct entry),
                                   &pattern, sizeof pattern, NO_ID);
        if (at != NO_ID)
            return table->entries.items[at].node;
    }
    return NO_ID;
}

/* pprof names a callee "f [2/3]" for the second of f's three contexts, but lists all costs under
 * "f". */
static name_id without_context_suffix(struct profile *profile, name_id name)
{
    const char *text = profile_text(profile, name);
    const char *open = strrchr(text, ' ');
    const char *at = open;
    uint64_t number;
    bool has_context = at && scan_literal(&at, " [") && scan_decimal(&at, &number) &&
                       scan_literal(&at, "/") && scan_decimal(&at, &number) && strcmp(at, "]") == 0;
    return has_context ? profile_intern_bytes(profile, text, (size_t)(open - text)) : name;
}

static uint32_t find_callee(struct function_table *table, const struct call *call)
{
    struct function callee = call->callee;
    uint32_t node = look_up(table, callee, call->guessed);
    if (node != NO_ID)
        return node;
    callee.name = without_context_suffix(table->profile, callee.name);
    return look_up(table, callee, call->guessed);
}

void callgrind_resolve_calls(struct callgrind *callgrind)
{
    struct profile *profile = callgrind->profile;
    struct function_table table = {.profile = profile};
    bool has_guesses = false;
    array_each (call, &callgrind->calls)
        has_guesses |= call->guessed != 0;
    for (unsigned wildcards = 0; has_guesses && wildcards <= (GUESSED_OBJECT | GUESSED_FILE);
         wildcards++)
        index_functions(&table, wildcards);

    bool warned = false;
    array_each (call, &callgrind->calls) {
        uint32_t node = has_guesses ? find_callee(&table, call) : NO_ID;
        if (node == AMBIGUOUS && !warned)
            profile_warn(profile,
                         "a call of %s does not say which function of that name it means; such "
                         "calls get a row of their own",
                         profile_text(profile, call->callee.name));
        warned |= node == AMBIGUOUS;
        node = node < AMBIGUOUS ? node : callgrind_node(callgrind, call->callee);
        profile->graph.arcs.items[call - callgrind->calls.items].callee = node;
    }
    array_free(&table.entries);
    index_free(&table.index);
}
