#include "study/ledger.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "model/code.h"
#include "model/expr.h"
#include "model/threads/threads.h"
#include "model/values.h"
#include "study/shapes/shape.h"

#include <stdlib.h>
#include <string.h>

/* Writes a metric as a weighted sum of stored metrics. Its formula is linear, so an operand's
 * factor is the formula's value when that operand is 1 and all others are 0. */
static term_list find_terms(const struct profile *profile, uint32_t metric, enum side side)
{
    term_list terms = {0};
    const struct expr *formula = profile->metrics.items[metric].formula[side];
    if (!formula) {
        array_push(&terms, (struct term){metric, 1});
        return terms;
    }
    double *row = allocate(column_count(profile->metrics.count), sizeof *row);
    bool *seen = allocate(profile->metrics.count, sizeof *seen);
    array_each (step, &formula->steps) {
        if (step->kind != STEP_COLUMN || step->column == CALLS_COLUMN ||
            seen[column_metric(step->column)])
            continue;
        seen[column_metric(step->column)] = true;
        row[step->column] = 1;
        array_push(&terms,
                   (struct term){column_metric(step->column), expr_evaluate(formula, row, row)});
        row[step->column] = 0;
    }
    free(seen);
    free(row);
    return terms;
}

static term_list find_total_terms(const struct profile *profile, uint32_t metric)
{
    return find_terms(profile, metric,
                      profile->metrics.items[metric].lacks_side[INCLUSIVE] ? EXCLUSIVE : INCLUSIVE);
}

struct ledger *ledger_new(const struct run *run, const struct classifier_rules *rules,
                          uint32_t metric, const struct progress *progress, struct error *error)
{
    struct ledger *ledger = allocate(1, sizeof *ledger);
    *ledger = (struct ledger){run, classifier_new(run->profile, rules), metric,
                              .progress = progress, .error = error};
    if (metric != NO_ID) {
        ledger->terms = find_terms(run->profile, metric, EXCLUSIVE);
        ledger->total_terms = find_total_terms(run->profile, metric);
    }
    run->shape->list_charges(ledger);
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    if (!ledger)
        return;
    classifier_free(ledger->classifier);
    array_free(&ledger->terms);
    array_free(&ledger->total_terms);
    array_free(&ledger->charges);
    free(ledger);
}

struct owner charge_owner(const struct charge *charge)
{
    struct frame_class frame_class = charge->frame_class;
    bool computes = frame_class.activity == ACTIVITY_COMPUTE;
    uint32_t owner = frame_class.owner;
    /* If the user's procedure has no symbol, naming it would hide a library routine that has one.
     * So a named procedure is preferred. */
    if (frame_class.flags & FRAME_HAS_NAMELESS_OWNER && frame_class.routine)
        owner = computes ? NO_PROCEDURE : frame_class.caller;
    if (!owner)
        return (struct owner){.procedure = computes || !frame_class.routine ? charge->procedure
                                                                            : frame_class.routine};
    uint32_t routine = frame_class.flags & FRAME_IN_OWN_CODE ? NO_PROCEDURE
                       : frame_class.routine                 ? frame_class.routine
                                                             : charge->procedure;
    return (struct owner){owner, routine, true};
}

uint32_t *ledger_charges_by_slot(const struct ledger *ledger)
{
    const scope_list *tree = &ledger->run->profile->tree;
    uint32_t *charges = allocate(tree->count, sizeof *charges);
    memset(charges, 0xff, tree->count * sizeof *charges);
    for (uint32_t at = 0; at < ledger->charges.count; at++)
        charges[ledger->charges.items[at].slot] = at;
    for (size_t at = 1; at < tree->count; at++)
        if (!kind_is_frame(tree->items[at].kind))
            charges[at] = charges[tree->items[at].parent];
    return charges;
}

static double sum_terms(const term_list *terms, const struct values *values, uint32_t slot,
                        enum side side)
{
    double sum = 0;
    array_each (term, terms)
        sum += term->factor * values_get(values, slot, column_index(term->metric, side));
    return sum;
}

double ledger_cost(const struct ledger *ledger, const struct values *values,
                   const struct charge *charge)
{
    return charge->fraction * sum_terms(&ledger->terms, values, charge->slot, EXCLUSIVE);
}

double ledger_inclusive(const struct ledger *ledger, const struct values *values, uint32_t slot)
{
    return sum_terms(&ledger->total_terms, values, slot, INCLUSIVE);
}

static void add_terms_by_thread(const struct ledger *ledger, const term_list *terms, uint32_t slot,
                                enum side side, double fraction, double *sums)
{
    const struct profile *profile = ledger->run->profile;
    const struct threads *threads = &profile->threads;
    if (!threads->reader) {
        *sums += fraction * sum_terms(terms, &profile->values, slot, side);
        return;
    }
    if (!progress_report(ledger->progress, "reading threads", -1, ledger->error))
        return;
    array_each (term, terms) {
        double factor = fraction * term->factor;
        double *term_sums = factor == 1 ? sums : allocate(threads->count, sizeof *term_sums);
        threads_add_per_thread(threads, slot, column_index(term->metric, side), term_sums,
                               ledger->progress, ledger->error);
        for (uint32_t thread = 0; term_sums != sums && thread < threads->count; thread++)
            sums[thread] += factor * term_sums[thread];
        if (term_sums != sums)
            free(term_sums);
    }
}

void ledger_add_by_thread(const struct ledger *ledger, const struct charge *charge, double *sums)
{
    if (!charge)
        add_terms_by_thread(ledger, &ledger->total_terms, TOTAL_SLOT, INCLUSIVE, 1, sums);
    else if (ledger_cost(ledger, &ledger->run->profile->values, charge) != 0)
        add_terms_by_thread(ledger, &ledger->terms, charge->slot, EXCLUSIVE, charge->fraction,
                            sums);
}

void ledger_add_totals(const struct run *run, uint32_t metric, double *sums)
{
    struct ledger partial = {run, .total_terms = find_total_terms(run->profile, metric),
                             .progress = *run->context->progress, .error = run->context->error};
    ledger_add_by_thread(&partial, NULL, sums);
    array_free(&partial.total_terms);
}

/* Reading a slot by thread is slow, so this descends only into subtrees in which both helpers and
 * other threads have a cost. */
void ledger_set_helpers_idle(struct ledger *ledger, const bool *is_helper)
{
    uint32_t count = ledger->run->profile->threads.count;
    double *sums = allocate(count, sizeof *sums);
    for (uint32_t at = 0; at < ledger->charges.count && !failed(ledger->error);) {
        uint32_t end = ledger->charges.items[at].end;
        bool is_leaf = end == at + 1;
        memset(sums, 0, count * sizeof *sums);
        add_terms_by_thread(ledger, is_leaf ? &ledger->terms : &ledger->total_terms,
                            ledger->charges.items[at].slot, is_leaf ? EXCLUSIVE : INCLUSIVE, 1,
                            sums);
        bool has_helpers = false;
        bool has_others = false;
        for (uint32_t thread = 0; thread < count; thread++)
            *(is_helper[thread] ? &has_helpers : &has_others) |= sums[thread] != 0;
        for (uint32_t below = at; has_helpers && !has_others && below < end; below++)
            ledger->charges.items[below].frame_class.activity = ACTIVITY_IDLE;
        at = has_helpers && has_others ? at + 1 : end;
    }
    free(sums);
}
