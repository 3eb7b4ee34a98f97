#include "findings/hot_place.h"

#include "base/array.h"
#include "base/buckets.h"
#include "base/index.h"
#include "classify/classifier.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/shapes/shape.h"

struct places {
    ARRAY(struct hot_place) list;
    struct index index;
    double weight; /* of the costs that are being added */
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
    places->list.items[at].cost += places->weight * cost;
}

static void add_own_code(struct places *places, const struct survey *survey, uint32_t subject,
                         const struct values *values)
{
    const struct ledger *ledger = survey->ledger;
    placed_slots slots = {0};
    survey->run->shape->list_places(survey->run->profile, subject, &slots);
    array_each (own, &slots)
        if (!classifier_is_system_file(ledger->classifier, own->place.file))
            add_cost(places, own->kind, own->place,
                     ledger_cost(ledger, values, &(struct charge){own->slot, .fraction = 1}));
    array_free(&slots);
}

static void add_calls(struct places *places, const struct survey *survey, struct sieve sieve,
                      const struct values *values)
{
    struct ids accounts = buckets_get(&survey->by_subject, sieve.subject);
    for (uint32_t a = 0; a < accounts.count; a++) {
        const struct account *account = &survey->accounts.items[accounts.at[a]];
        struct ids charges = buckets_get(&survey->charges, accounts.at[a]);
        for (uint32_t c = 0; sieve_passes(sieve, account) && c < charges.count; c++)
            add_cost(
                places, KIND_LINE, account->site,
                ledger_cost(survey->ledger, values, &survey->ledger->charges.items[charges.at[c]]));
    }
}

/* Frees the places. */
static struct hot_place choose(struct places places)
{
    const double loop_outweighs_line = 3;
    struct hot_place line = {0};
    struct hot_place loop = {0};
    array_each (each, &places.list) {
        struct hot_place *best = each->kind == KIND_LOOP ? &loop : &line;
        *best = each->cost > best->cost ? *each : *best;
    }
    array_free(&places.list);
    index_free(&places.index);
    return loop.cost > loop_outweighs_line * line.cost ? loop : line;
}

struct hot_place hot_place_of(const struct survey *survey, struct sieve sieve)
{
    struct places places = {.weight = 1};
    add_own_code(&places, survey, sieve.subject, survey->run->values);
    add_calls(&places, survey, sieve, survey->run->values);
    return choose(places);
}

struct hot_place hot_place_of_excess(const struct survey *survey, struct sieve sieve, uint32_t lane,
                                     uint32_t peers)
{
    struct values values = survey_values_of_lane(survey, lane);
    struct places places = {.weight = 1};
    add_own_code(&places, survey, sieve.subject, &values);
    add_calls(&places, survey, sieve, &values);
    values_free(&values);
    places.weight = -1.0 / peers;
    add_own_code(&places, survey, sieve.subject, survey->run->values);
    add_calls(&places, survey, sieve, survey->run->values);
    return choose(places);
}
