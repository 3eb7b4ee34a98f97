/* A part's members are slots. If a procedure has exclusive cost that no instruction explains, that
 * remainder has a row too, so the rows add up to the total. */
#include "study/shapes/instruction_parts.h"

#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "machine/instruction_texts.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/grouper.h"
#include "study/shapes/own_entries.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { ADDED, TAKEN_OFF }; /* the tags of a remainder's members */

static unsigned measure(const struct cost_reader *reader, const struct part *part,
                        const double *above, double *table)
{
    (void)above;
    const double rounding = 1e-9;
    double *taken = cost_table_new(reader);
    for (uint32_t i = 0; i < part->count; i++)
        cost_table_add(reader, part->members[i], TAKE_EXCLUSIVE,
                       part->type == ROW_NO_INSTRUCTION && part->tags[i] ? taken : table);
    for (size_t at = reader->per_column; at < cost_table_size(reader); at++)
        table[at] =
            fabs(table[at] - taken[at]) <= rounding * fabs(taken[at]) ? 0 : table[at] - taken[at];
    free(taken);
    cost_table_add_exclusive_to_inclusive(reader, table);
    unsigned estimates = reader->run->profile->graph.has_estimated_instructions
                             ? ESTIMATED_INCLUSIVE | ESTIMATED_EXCLUSIVE
                             : 0;
    return estimates | (part->count > 1 ? MERGED : 0);
}

static bool has_remainder(const struct run *run, const struct own_entry *owner,
                          const struct own_entry *end)
{
    const double rounding = 1e-9;
    values_each (cell, run->values, owner->slot) {
        if (cell.column == CALLS_COLUMN || column_side(cell.column) != EXCLUSIVE)
            continue;
        double rest = cell.value;
        for (const struct own_entry *each = owner + 1; each < end; each++)
            rest -= values_get(run->values, each->slot, cell.column);
        if (fabs(rest) > rounding * fabs(cell.value))
            return true;
    }
    return false;
}

static void add_remainder(struct grouper *grouper, const struct own_entry *owner,
                          const struct own_entry *end)
{
    struct part model = {
        .type = ROW_NO_INSTRUCTION, .kind = KIND_PROCEDURE, .procedure = owner->procedure};
    for (const struct own_entry *each = owner; each < end; each++)
        group(grouper, map_key(NO_ID, owner->procedure), &model, each->slot,
              each == owner ? ADDED : TAKEN_OFF);
}

static void add_instruction(struct grouper *grouper, const struct own_entry *entry)
{
    const struct profile *profile = grouper->run->profile;
    const struct instruction *instruction = &profile->instructions->all.items[entry->instruction];
    struct part model = {.type = ROW_INSTRUCTION,
                         .kind = KIND_INSTRUCTION,
                         .procedure = entry->host,
                         .name = instruction->text
                                     ? instruction->text
                                     : profile_format(profile, "0x%" PRIx64, instruction->start),
                         .place = instruction->place,
                         .container = profile->instructions->files.items[instruction->file].module};
    group(grouper, entry->instruction, &model, entry->slot, entry->instruction);
}

static void list_top(struct run *run, const struct layout *layout, struct part_list *list)
{
    if (layout->only_run ? run != layout->only_run
                         : !instruction_texts_look_up(run->profile, *run->context->progress,
                                                      run->context->error))
        return;
    own_entry_list entries = own_entries_of(run->profile);
    struct grouper grouper = grouper_for(run, NULL, list);
    for (size_t owner = 0, end; owner < entries.count; owner = end) {
        bool is_wanted = !layout->only_run || entries.items[owner].host == layout->only_procedure;
        for (end = owner + 1; end < entries.count && entries.items[end].instruction != NO_ID; end++)
            if (is_wanted)
                add_instruction(&grouper, &entries.items[end]);
        if (!layout->only_run && has_remainder(run, entries.items + owner, entries.items + end))
            add_remainder(&grouper, entries.items + owner, entries.items + end);
    }
    grouper_finish(&grouper);
    array_free(&entries);
}

static void list_children(struct run *run, const struct part *part, struct part_list *list)
{
    (void)run;
    (void)part;
    (void)list;
}

static bool has_children(struct run *run, const struct part *part)
{
    (void)run;
    (void)part;
    return false;
}

static bool leads_to_match(struct matcher *matcher, const struct part *part)
{
    (void)matcher;
    (void)part;
    return false;
}

const struct shape_methods instruction_methods = {
    .list_top = list_top,
    .list_children = list_children,
    .has_children = has_children,
    .leads_to_match = leads_to_match,
    .measure = measure,
};
