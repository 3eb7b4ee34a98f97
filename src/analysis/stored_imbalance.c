#include "analysis/stored_imbalance.h"

#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/run.h"
#include "study/shapes/cost_table.h"
#include "study/shapes/shape.h"

#include <math.h>
#include <stdlib.h>

static double maximum_at(const struct attribution *table, uint32_t slot, enum side side)
{
    const struct run *run = table->run;
    struct cost_reader reader = cost_reader_for(run);
    double *row = cost_table_new(&reader);
    cost_table_add(&reader, slot, READ_ALL_COLUMNS, row);
    run_evaluate(run, row, false);
    double max =
        row[column_index(event_find_statistic(&run->profile->metrics, table->metric, "Max"), side)];
    free(row);
    return max;
}

/* Maxima do not add up, so a single context must explain the imbalance. This picks the deepest user
 * frame whose imbalance is close to the largest. Frames that wait are skipped as symptoms. */
static struct delay find_uneven_frame(const struct attribution *table)
{
    const struct ledger *ledger = table->ledger;
    const struct charge *charges = ledger->charges.items;
    double *waiting_before = allocate(ledger->charges.count + 1, sizeof *waiting_before);
    for (size_t at = 0; at < ledger->charges.count; at++) {
        bool is_work = activity_class(charges[at].frame_class.activity) == CLASS_WORK;
        double waiting = is_work ? 0 : ledger_cost(ledger, table->run->values, &charges[at]);
        waiting_before[at + 1] = waiting_before[at] + waiting;
    }
    struct delay worst = {0};
    double max_imbalance = 0;
    for (uint32_t at = 0; at < ledger->charges.count; at++) {
        double sum = ledger_inclusive(ledger, table->run->values, charges[at].slot);
        if (!(charges[at].frame_class.flags & FRAME_IN_OWN_CODE) || sum < NOTABLE * table->length ||
            waiting_before[charges[at].end] - waiting_before[at] > (1 - NEARLY_ALL) * sum)
            continue;
        struct delay uneven = {.context = &charges[at],
                               .max = maximum_at(table, charges[at].slot, INCLUSIVE),
                               .mean = sum / table->run_length.workers};
        bool is_deeper = worst.context && at < worst.context->end;
        if (uneven.max - uneven.mean > (is_deeper ? NEARLY_ALL : 1) * max_imbalance) {
            worst = uneven;
            max_imbalance = fmax(max_imbalance, uneven.max - uneven.mean);
        }
    }
    free(waiting_before);
    return worst;
}

/* Returns `worst`, or a loop or line that is more uneven, which may be in a frame that waits. */
static struct delay find_uneven_place(const struct attribution *table, struct delay worst)
{
    const struct run *run = table->run;
    uint32_t workers = table->run_length.workers;
    struct map seen = {0};
    array_each (charge, &table->ledger->charges) {
        if (!(charge->frame_class.flags & FRAME_IN_OWN_CODE) ||
            map_get(&seen, charge->procedure) != NO_ID ||
            ledger_cost(table->ledger, run->values, charge) / workers < NOTABLE * table->length)
            continue;
        map_put(&seen, charge->procedure, 0);
        placed_slots places = {0};
        run->shape->list_places(run->profile, charge->procedure, &places);
        array_each (entry, &places) {
            double sum = ledger_cost(table->ledger, run->values,
                                     &(struct charge){entry->slot, .fraction = 1});
            double max =
                sum < NOTABLE * table->length ? 0 : maximum_at(table, entry->slot, EXCLUSIVE);
            if (max - sum / workers > worst.max - worst.mean)
                worst = (struct delay){.context = charge, entry->place, max, sum / workers};
        }
        array_free(&places);
    }
    map_free(&seen);
    return worst;
}

void stored_imbalance_find(struct account *account)
{
    const struct attribution *table = account->table;
    const struct profile *profile = table->run->loaded;
    if (table->run_length.workers < 2 || profile->threads.count > 1 || !table->is_time_like ||
        profile->lacks_communication ||
        event_find_statistic(&table->run->profile->metrics, table->metric, "Max") == NO_ID)
        return;
    struct delay delay = find_uneven_place(table, find_uneven_frame(table));
    if (!delay.context ||
        !max_exceeds_noise(table, delay.max, delay.mean, table->run_length.workers))
        return;
    const double *costs = account->unexplained;
    double waiting = 0;
    for (uint32_t item = 0; item < table->items.count; item++) {
        if (item_class(item_at(table, item)) == CLASS_WORK)
            continue;
        waiting += costs[item];
        delay.wait = costs[item] > costs[delay.wait] ? item : delay.wait;
    }
    for (uint32_t item = 0; waiting > 0 && item < table->items.count; item++)
        if (item_class(item_at(table, item)) != CLASS_WORK)
            delay.waiting += account_move(account, 0, item, NO_ID,
                                          costs[item] * (delay.max - delay.mean) / waiting);
    delay.team = account->teams.items;
    delay.culprit = NO_ID;
    /* The last item is compute of no procedure. */
    delay.cause = (uint32_t)table->items.count - 1;
    array_push(&account->delays, delay);
}
