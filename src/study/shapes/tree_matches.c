#include "study/shapes/tree_matches.h"

#include "base/memory.h"
#include "base/progress.h"
#include "match/matcher.h"
#include "model/code.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/part.h"
#include "study/shapes/tree_parts.h"

#include <stdlib.h>

/* Returns a new table by scope. For contexts and callees, it counts the matches before each scope
 * in preorder. For callers, it tells whether any frame above the scope matches. */
static uint32_t *make_table(struct matcher *matcher, enum direction direction)
{
    const scope_list *tree = &matcher->profile->tree;
    uint32_t *table = allocate(tree->count + 1, sizeof *table);
    for (uint32_t scope = 1; scope < tree->count; scope++) {
        /* If the user stops the work, return zeros. With an incomplete table, the subtraction in
         * count_inside would underflow. */
        if (matcher->meter && !meter_step(matcher->meter, 1)) {
            free(table);
            return allocate(tree->count + 1, sizeof *table);
        }
        uint32_t tested = direction == TO_CALLERS ? tree->items[scope].parent : scope;
        bool matches = (direction == INTO_CONTEXTS || kind_is_frame(tree->items[tested].kind)) &&
                       matcher_scope(matcher, tested);
        if (direction == TO_CALLERS)
            table[scope] = table[tested] || matches;
        else
            table[scope + 1] = table[scope] + matches;
    }
    return table;
}

static const uint32_t *cached_table(struct matcher *matcher, enum direction direction)
{
    if (!matcher->matches_below[direction])
        matcher->matches_below[direction] = make_table(matcher, direction);
    return matcher->matches_below[direction];
}

/* Counts the matches below a scope. For TO_CALLEES, only frames count. */
static uint32_t count_inside(struct matcher *matcher, uint32_t scope, enum direction direction)
{
    const uint32_t *before = cached_table(matcher, direction);
    return before[matcher->profile->tree.items[scope].end] - before[scope + 1];
}

uint32_t tree_count_inside(struct matcher *matcher, const struct part *context)
{
    return count_inside(matcher, context ? context->members[0] : 0, INTO_CONTEXTS);
}

bool tree_leads_to_match(struct matcher *matcher, const struct part *part)
{
    const scope_list *tree = &matcher->profile->tree;
    for (uint32_t i = 0; part_follows_calls(part) && i < part->count; i++)
        if (part->type == ROW_CALLER
                ? cached_table(matcher, TO_CALLERS)[tree_frame_of_caller(tree, part, i)]
                : count_inside(matcher, part->members[i], part_direction(part)))
            return true;
    for (uint32_t i = 0; part->type == ROW_GROUP && i < part->count; i++)
        if (matcher_procedure(matcher, tree->items[part->members[i]].procedure))
            return true;
    return false;
}

struct matched_cost tree_cost_of_matches(const struct match_query *query)
{
    const struct run *run = query->run;
    const scope_list *tree = &run->profile->tree;
    struct cost_reader reader = cost_reader_for(run);
    double *row = cost_table_new(&reader);
    uint32_t top = query->within ? query->within->members[0] : 0;
    size_t match_count = 0;
    struct progress_meter *meter = query->matcher->meter;
    for (uint32_t at = top ? top : 1;
         at < tree->items[top].end && (!meter || meter_step(meter, 1));) {
        bool matches = (!query->frames_only || kind_is_frame(tree->items[at].kind)) &&
                       matcher_scope(query->matcher, at);
        if (matches)
            cost_table_add(&reader, at, READ_ALL_COLUMNS, row);
        match_count += matches;
        at = matches ? tree->items[at].end : at + 1;
    }
    /* The column may be a formula of other columns. */
    run_evaluate(run, row, match_count > 1);
    bool own_only = run->roots_overlap && match_count > 1;
    double cost =
        row[own_only ? column_index(column_metric(query->column), EXCLUSIVE) : query->column];
    free(row);
    return (struct matched_cost){cost, .own_only = own_only};
}
