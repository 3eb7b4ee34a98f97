#include "study/shapes/hot_instruction.h"

#include "base/array.h"
#include "base/memory.h"
#include "model/instructions.h"
#include "model/profile.h"
#include "model/tree.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/own_entries.h"

#include <math.h>
#include <stdlib.h>

/* How closely an instruction belongs to a row. The nearest ones are preferred, whatever they
 * cost. */
enum nearness { ELSEWHERE, IN_PROCEDURE, IN_PART };

static bool is_own_code_of_part(const struct part *part, const struct scope *scopes, uint32_t at)
{
    /* Some members are not the row's own code: a line's members include the calls that it makes,
     * and the members of a caller's row are frames of the callee. */
    bool members_are_own_code =
        part->type == ROW_LINE
            ? scopes[at].kind != KIND_PROCEDURE
            : part->type == ROW_CONTEXT || part->type == ROW_CALLEE || part->type == ROW_GROUP;
    return members_are_own_code &&
           bsearch(&at, part->members, part->count, sizeof at, ids_ascending);
}

static enum nearness find_nearness(const struct profile *profile, const struct part *part,
                                   const struct own_entry *entry)
{
    struct place place = profile->instructions->all.items[entry->instruction].place;
    if (part->type == ROW_INSTRUCTION)
        return entry->instruction == part->instructions[0] ? IN_PART : ELSEWHERE;
    if (part->kind == KIND_LINE && place.file == part->place.file &&
        place.line == part->place.line && (!part->procedure || part->procedure == entry->procedure))
        return IN_PART;
    bool in_procedure = entry->procedure == part->procedure;
    /* In a tree, the instruction belongs to every scope above it, up to the first frame that is not
     * inlined. */
    const struct scope *scopes = profile->tree.items;
    for (uint32_t at = entry->slot; profile->shape == SHAPE_TREE && at; at = scopes[at].parent) {
        if (is_own_code_of_part(part, scopes, at))
            return IN_PART;
        in_procedure |= scopes[at].procedure == part->procedure;
        if (scopes[at].kind == KIND_PROCEDURE)
            break;
    }
    return in_procedure ? IN_PROCEDURE : ELSEWHERE;
}

struct hot_instruction hot_instruction_find(const struct run *run, const struct part *part,
                                            uint32_t column, double *costs)
{
    struct sum {
        enum nearness nearness;
        double cost;
    } best = {IN_PROCEDURE, -1};
    struct hot_instruction hottest = {NO_ID, NO_PROCEDURE};
    struct sum *sums = allocate(run->profile->instructions->all.count, sizeof *sums);
    struct cost_reader reader = cost_reader_for(run);
    double *table = cost_table_new(&reader);
    own_entry_list entries = own_entries_list(run->profile);
    array_each (entry, &entries) {
        enum nearness nearness = entry->instruction == NO_ID || !run_has_own_cost(run, entry->slot)
                                     ? ELSEWHERE
                                     : find_nearness(run->profile, part, entry);
        if (nearness < best.nearness)
            continue;
        cost_table_clear(&reader, table);
        cost_table_add(&reader, entry->slot, READ_EXCLUSIVE, table);
        run_evaluate(run, table, false);
        struct sum *sum = &sums[entry->instruction];
        double cost = isnan(table[column]) ? 0 : fabs(table[column]);
        *sum = (struct sum){nearness, (sum->nearness == nearness ? sum->cost : 0) + cost};
        if (nearness > best.nearness || sum->cost > best.cost) {
            best = *sum;
            hottest = (struct hot_instruction){entry->instruction, entry->host};
        }
    }
    for (size_t at = 0; at < run->profile->instructions->all.count; at++)
        costs[at] = sums[at].nearness == best.nearness ? sums[at].cost : 0;
    array_free(&entries);
    free(table);
    free(sums);
    return hottest;
}
