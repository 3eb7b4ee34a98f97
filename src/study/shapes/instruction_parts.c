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

/* The tags of a remainder's members: the frame's cost is added, and its instructions' costs are
 * subtracted. */
enum { ADDED, SUBTRACTED };

static unsigned measure(const struct cost_reader *reader, const struct part *part,
                        const double *parent_table, double *table)
{
    (void)parent_table;
    const double rounding = 1e-9;
    double *subtracted = cost_table_new(reader);
    for (uint32_t i = 0; i < part->count; i++)
        cost_table_add(reader, part->members[i], READ_EXCLUSIVE,
                       part->type == ROW_NO_INSTRUCTION && part->tags[i] == SUBTRACTED ? subtracted
                                                                                       : table);
    for (size_t at = reader->per_column; at < cost_table_size(reader); at++)
        table[at] = fabs(table[at] - subtracted[at]) <= rounding * fabs(subtracted[at])
                        ? 0
                        : table[at] - subtracted[at];
    free(subtracted);
    cost_table_add_exclusive_to_inclusive(reader, table);
    unsigned estimates = reader->run->profile->graph.has_estimated_instructions
                             ? ESTIMATED_INCLUSIVE | ESTIMATED_EXCLUSIVE
                             : 0;
    return estimates | (part->count > 1 ? MERGED : 0);
}

/* Whether the frame has exclusive cost beyond that of its instructions, whose entries follow
 * `frame` up to `end`. */
static bool has_remainder(const struct run *run, const struct own_entry *frame,
                          const struct own_entry *end)
{
    const double rounding = 1e-9;
    values_each (cell, run->values, frame->slot) {
        if (cell.column == CALLS_COLUMN || column_side(cell.column) != EXCLUSIVE)
            continue;
        double rest = cell.value;
        for (const struct own_entry *entry = frame + 1; entry < end; entry++)
            rest -= values_get(run->values, entry->slot, cell.column);
        if (fabs(rest) > rounding * fabs(cell.value))
            return true;
    }
    return false;
}

static void add_remainder(struct grouper *grouper, const struct own_entry *frame,
                          const struct own_entry *end)
{
    struct part prototype = {
        .type = ROW_NO_INSTRUCTION, .kind = KIND_PROCEDURE, .procedure = frame->procedure};
    for (const struct own_entry *entry = frame; entry < end; entry++)
        group(grouper, map_key(NO_ID, frame->procedure), &prototype, entry->slot,
              entry == frame ? ADDED : SUBTRACTED);
}

static void add_instruction(struct grouper *grouper, const struct own_entry *entry)
{
    const struct profile *profile = grouper->run->profile;
    const struct instruction *instruction = &profile->instructions->all.items[entry->instruction];
    struct part prototype = {
        .type = ROW_INSTRUCTION,
        .kind = KIND_INSTRUCTION,
        .procedure = entry->host,
        .name = instruction->text
                    ? instruction->text
                    : profile_intern_printf(profile, "0x%" PRIx64, instruction->start),
        .place = instruction->place,
        .container = profile->instructions->files.items[instruction->file].module};
    group(grouper, entry->instruction, &prototype, entry->slot, entry->instruction);
}

static void list_top(struct run *run, const struct layout *layout, struct part_list *list)
{
    if (layout->only_run && run != layout->only_run)
        return;
    if (!layout->only_run &&
        !instruction_texts_look_up(run->profile, *run->context->progress, run->context->error))
        return;
    own_entry_list entries = own_entries_list(run->profile);
    struct grouper grouper = grouper_for(run, NULL, list);
    for (size_t frame = 0, end; frame < entries.count; frame = end) {
        bool is_wanted = !layout->only_run || entries.items[frame].host == layout->only_procedure;
        for (end = frame + 1; end < entries.count && entries.items[end].instruction != NO_ID; end++)
            if (is_wanted)
                add_instruction(&grouper, &entries.items[end]);
        if (!layout->only_run && has_remainder(run, entries.items + frame, entries.items + end))
            add_remainder(&grouper, entries.items + frame, entries.items + end);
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
