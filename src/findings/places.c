#include "findings/places.h"

#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/index.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

#include <stdlib.h>

struct places {
    ARRAY(struct hot_place) list;
    struct index index;
};

static void add_cost(struct places *places, enum kind kind, struct place place, double cost)
{
    if (!place.line)
        return;
    struct hot_place new = {kind, place, 0};
    uint32_t at = index_lookup(&places->index, places->list.items, sizeof new, &new,
                               sizeof kind + sizeof place, (uint32_t)places->list.count);
    if (at == places->list.count)
        array_push(&places->list, new);
    places->list.items[at].cost += cost;
}

/* Returns the first charge from `at` on that passes the filter, or else the number of charges. */
static size_t next_charge(const struct attribution *table, struct item_filter filter, size_t at)
{
    while (at < table->ledger->charges.count &&
           (table->item_of_charge[at] == NO_ID ||
            !item_passes(filter, item_at(table, table->item_of_charge[at]))))
        at++;
    return at;
}

static void add_call_sites(struct places *places, const struct attribution *table,
                           struct item_filter filter, const struct values *values, double weight)
{
    const struct ledger *ledger = table->ledger;
    for (size_t at = 0; (at = next_charge(table, filter, at)) < ledger->charges.count; at++)
        add_cost(places, KIND_LINE, ledger->charges.items[at].frame_class.site,
                 weight * ledger_cost(ledger, values, &ledger->charges.items[at]));
}

static void add_places(struct places *places, const struct attribution *table,
                       struct item_filter filter, const struct values *values, double weight)
{
    placed_slots slots = {0};
    if (filter.activity_plus_one == ACTIVITY_COMPUTE + 1 ||
        filter.activity_plus_one > BUILTIN_ACTIVITY_COUNT)
        table->run->shape->list_places(table->run->profile, filter.procedure, &slots);
    array_each (entry, &slots)
        if (!classifier_is_system_file(table->ledger->classifier, entry->place.file))
            add_cost(places, entry->kind, entry->place,
                     weight * ledger_cost(table->ledger, values,
                                          &(struct charge){entry->slot, .fraction = 1}));
    array_free(&slots);
    add_call_sites(places, table, filter, values, weight);
}

/* Returns the costliest line, or a loop that is far costlier. Frees the places. */
static struct hot_place choose_place(struct places places)
{
    struct hot_place line = {0};
    struct hot_place loop = {0};
    array_each (each, &places.list) {
        struct hot_place *best = each->kind == KIND_LOOP ? &loop : &line;
        *best = each->cost > best->cost ? *each : *best;
    }
    array_free(&places.list);
    index_free(&places.index);
    return line.cost < SUBSTANTIAL * loop.cost ? loop : line;
}

struct hot_place places_hottest(const struct attribution *table, struct item_filter filter,
                                uint32_t worker)
{
    struct places places = {0};
    const struct threads *threads = &table->run->profile->threads;
    if (worker != NO_ID) {
        struct values values = {0};
        threads->reader->read_thread(threads->state, thread_of_worker(table, worker), &values,
                                     table->ledger->error);
        add_places(&places, table, filter, &values, 1);
        values_free(&values);
    }
    add_places(&places, table, filter, table->run->values,
               worker == NO_ID ? 1 : -1.0 / table->worker_count);
    return choose_place(places);
}

struct place places_top_site(const struct attribution *table, struct item_filter filter)
{
    struct places places = {0};
    add_call_sites(&places, table, filter, table->run->values, 1);
    return choose_place(places).place;
}

uint32_t places_top_caller(const struct attribution *table, struct item_filter filter,
                           double *share)
{
    const struct ledger *ledger = table->ledger;
    double *costs = allocate(table->run->profile->procedures.count, sizeof *costs);
    double total = 0;
    uint32_t top = NO_PROCEDURE;
    for (size_t at = 0; (at = next_charge(table, filter, at)) < ledger->charges.count; at++) {
        uint32_t caller = ledger->charges.items[at].frame_class.caller;
        double cost = ledger_cost(ledger, table->run->values, &ledger->charges.items[at]);
        total += cost;
        costs[caller] += cost;
        top = costs[caller] > costs[top] ? caller : top;
    }
    *share = costs[top] / total;
    free(costs);
    return top;
}
