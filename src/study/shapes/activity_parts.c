#include "study/shapes/activity_parts.h"

#include "base/array.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "match/matcher.h"
#include "model/profile.h"
#include "study/ledger.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/grouper.h"
#include "study/threads/run_cache.h"

#include <math.h>
#include <stdlib.h>

/* A remainder below this fraction of the total is only a rounding error. */
static const double rounding = 1e-12;

static const struct charge *charge_at(const struct run *run, uint32_t member)
{
    return &run->ledger->charges.items[member];
}

/* Whether the total has cost that no frame owns, as in a profile that was pruned. */
static bool has_remainder(const struct run *run, const struct ledger *ledger)
{
    if (ledger->metric == NO_ID || !ledger->charges.count)
        return false;
    double total = ledger_inclusive(ledger, run->values, TOTAL_SLOT);
    double rest = total;
    array_each (charge, &ledger->charges)
        rest -= ledger_cost(ledger, run->values, charge);
    return fabs(rest) > rounding * fabs(total);
}

static struct part activity_part(const struct layout *layout, const name_id *names,
                                 uint32_t activity)
{
    return (struct part){.type =
                             layout->grouping == BY_OWNER ? ROW_ACTIVITY_BY_OWNER : ROW_ACTIVITY,
                         .kind = KIND_ACTIVITY,
                         .name = names[activity],
                         .activity = activity};
}

static void list_top(struct run *run, const struct layout *layout, struct part_list *list)
{
    const struct ledger *ledger = run_ledger(run);
    size_t count = classifier_count_activities(ledger->classifier);
    name_id *names = allocate(count, sizeof *names);
    for (uint32_t activity = 0; activity < count; activity++)
        names[activity] = profile_intern_printf(
            run->profile, "%s", classifier_activity_name(ledger->classifier, activity));
    struct grouper grouper = grouper_for(run, NULL, list);
    bool has_compute = false;
    for (uint32_t at = 0; at < ledger->charges.count; at++) {
        uint32_t activity = charge_at(run, at)->frame_class.activity;
        struct part prototype = activity_part(layout, names, activity);
        if (!run_has_own_cost(run, charge_at(run, at)->slot))
            continue;
        group(&grouper, activity, &prototype, at,
              prototype.type == ROW_ACTIVITY_BY_OWNER ? charge_owner(charge_at(run, at)).procedure
                                                      : charge_at(run, at)->procedure);
        has_compute |= activity == ACTIVITY_COMPUTE;
    }
    /* The remainder belongs to the compute activity, which therefore needs a row. A part must have
     * a member, so it gets the first charge. */
    if (!has_compute && has_remainder(run, ledger)) {
        struct part prototype = activity_part(layout, names, ACTIVITY_COMPUTE);
        group(&grouper, ACTIVITY_COMPUTE, &prototype, 0, NO_PROCEDURE);
    }
    grouper_finish(&grouper);
    free(names);
}

static bool has_children(struct run *run, const struct part *part)
{
    (void)run;
    for (uint32_t i = 0; part->type != ROW_IN_ACTIVITY && i < part->count; i++)
        if (part->charged_procedures[i] != NO_PROCEDURE)
            return true;
    return false;
}

/* Each member's tag (`charged_procedures`) is the procedure of the child row that gets that member.
 */
static void list_children(struct run *run, const struct part *part, struct part_list *list)
{
    struct grouper grouper = grouper_for(run, part, list);
    bool lists_owners = part->type == ROW_ACTIVITY_BY_OWNER;
    for (uint32_t i = 0; part->type != ROW_IN_ACTIVITY && i < part->count; i++) {
        uint32_t procedure = part->charged_procedures[i];
        struct part prototype = {.type = lists_owners ? ROW_OWNER : ROW_IN_ACTIVITY,
                                 .kind = KIND_PROCEDURE,
                                 .procedure = procedure};
        if (procedure != NO_PROCEDURE)
            group(&grouper, procedure, &prototype, part->members[i],
                  lists_owners ? charge_owner(charge_at(run, part->members[i])).routine : 0);
    }
    grouper_finish(&grouper);
}

static bool leads_to_match(struct matcher *matcher, const struct part *part)
{
    for (uint32_t i = 0; part->type != ROW_IN_ACTIVITY && i < part->count; i++)
        if (matcher_procedure(matcher, part->charged_procedures[i]))
            return true;
    return false;
}

static unsigned add_charge(const struct cost_reader *reader, const struct charge *charge,
                           double *table)
{
    if (charge->fraction == 1) {
        cost_table_add(reader, charge->slot, READ_EXCLUSIVE, table);
        return 0;
    }
    double *slot_costs = cost_table_new(reader);
    cost_table_add(reader, charge->slot, READ_EXCLUSIVE, slot_costs);
    for (size_t at = reader->per_column; at < cost_table_size(reader); at++)
        table[at] += charge->fraction * slot_costs[at];
    free(slot_costs);
    return ESTIMATED_INCLUSIVE | ESTIMATED_EXCLUSIVE;
}

/* The cost of the compute activity is the total minus all other activities, so it includes costs
 * that the profile has pruned. */
static unsigned measure_compute(const struct cost_reader *reader, double *table)
{
    unsigned marks = 0;
    array_each (charge, &reader->run->ledger->charges)
        if (charge->frame_class.activity != ACTIVITY_COMPUTE)
            marks |= add_charge(reader, charge, table);
    cost_table_add(reader, TOTAL_SLOT, READ_INCLUSIVE, table);

    for (size_t metric = 0; metric < reader->metric_count; metric++) {
        double *total = cost_table_column(reader, table, metric, INCLUSIVE);
        double *exclusive = cost_table_column(reader, table, metric, EXCLUSIVE);
        for (size_t i = 0; i < reader->per_column; i++) {
            double rest = total[i] - exclusive[i];
            exclusive[i] = total[i] = fabs(rest) <= rounding * fabs(total[i]) ? 0 : rest;
        }
    }
    return marks;
}

static unsigned measure(const struct cost_reader *reader, const struct part *part,
                        const double *parent_table, double *table)
{
    (void)parent_table;
    if (part->kind == KIND_ACTIVITY && part->activity == ACTIVITY_COMPUTE)
        return measure_compute(reader, table) | MERGED;
    unsigned marks = MERGED;
    for (uint32_t i = 0; i < part->count; i++)
        marks |= add_charge(reader, charge_at(reader->run, part->members[i]), table);
    cost_table_add_exclusive_to_inclusive(reader, table);
    return marks;
}

const struct shape_methods activity_methods = {
    .list_top = list_top,
    .list_children = list_children,
    .has_children = has_children,
    .leads_to_match = leads_to_match,
    .measure = measure,
};
