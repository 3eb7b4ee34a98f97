#include "findings/detector.h"

#include "analysis/attribution.h"
#include "analysis/teams.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "base/memory.h"
#include "classify/classifier.h"
#include "classify/words.h"
#include "findings/places.h"
#include "model/profile.h"
#include "study/ledger.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>

struct finding detector_make(const struct detector *detector, enum finding_kind kind,
                             enum finding_form form, uint32_t procedure, double saving)
{
    saving = saving > detector->table->length ? detector->table->length : saving; /* keeps NaN */
    struct finding finding = {kind,   form,      IS_WASTE,       saving / detector->table->length,
                              saving, procedure, .thread = NO_ID};
    finding.evidence.procedure = name_of_procedure(detector->table, procedure);
    return finding;
}

struct finding *detector_add(const struct detector *detector, enum finding_kind kind,
                             enum finding_form form, uint32_t procedure, double saving)
{
    array_push(&detector->summary->findings,
               detector_make(detector, kind, form, procedure, saving));
    return &array_last(&detector->summary->findings);
}

bool detector_is_named(const struct detector *detector, uint32_t procedure)
{
    return procedure && !words_is_nameless(name_of_procedure(detector->table, procedure));
}

uint32_t index_of_max(const double *costs, size_t count)
{
    uint32_t largest = 0;
    for (uint32_t at = 1; at < count; at++)
        largest = costs[at] > fmax(0, costs[largest]) ? at : largest;
    return largest;
}

struct cost_stats detector_stats(const struct detector *detector, const id_list *workers,
                                 struct item_filter filter)
{
    double *costs = costs_by_worker(detector->table, filter);
    struct cost_stats stats = worker_stats(workers, costs);
    free(costs);
    return stats;
}

struct item_filter detector_filter(const struct detector *detector, uint32_t procedure,
                                   uint32_t activity)
{
    struct item_filter filter = {.activity_plus_one = activity + 1, .procedure = procedure};
    double own = 0;
    double in_libraries = 0;
    array_each (item, &detector->table->items)
        if (item_passes(filter, item))
            *(item->routine ? &in_libraries : &own) += item->sum;
    filter.only_own_code = activity == ACTIVITY_COMPUTE && own >= NEARLY_ALL * (own + in_libraries);
    return filter;
}

struct library_call detector_call(const struct detector *detector, uint32_t item,
                                  const id_list *workers, uint32_t worker)
{
    const struct cost_item *entry = item_at(detector->table, item);
    if (!entry->procedure)
        return (struct library_call){.thread = NO_ID};
    struct item_filter filter = {0, entry->activity + 1, entry->procedure, entry->routine,
                                 .only_own_code = !entry->routine};
    return (struct library_call){
        entry->is_user_code ? entry->procedure : NO_PROCEDURE,
        entry->is_user_code ? entry->routine : entry->procedure,
        places_top_site(detector->table, filter),
        detector_stats(detector, worker == NO_ID ? workers : &(id_list){&worker, 1, 1}, filter)
            .mean,
        thread_of_worker(detector->table, worker),
        entry->is_lock,
    };
}

/* Returns the evidence's threads as for --thread, or NULL for all. A view compares a selected
 * thread with all workers, so `worker` is used only if `workers` are all of the run's. */
static const char *list_threads(const struct attribution *table, const id_list *workers,
                                uint32_t worker)
{
    bool has_all = workers->count == table->worker_count;
    bool selects_one = worker != NO_ID && has_all && !table->run->selected.count;
    if (table->worker_count == 1 ? !table->lanes.helper_count
                                 : has_all && !selects_one && !table->run->selected.count)
        return NULL;
    bool *is_chosen = allocate(table->worker_count, sizeof *is_chosen);
    array_each (each, workers)
        is_chosen[*each] = !selects_one || *each == worker;
    id_list threads = {0};
    for (uint32_t thread = 0; thread < table->run->loaded->threads.count; thread++) {
        uint32_t lane = table->lanes.of_thread[thread];
        /* If the profile has only the workers' sum, worker 0 stands for all of them. */
        if (lane != NO_ID && is_chosen[table->worker_count == 1 ? 0 : lane])
            array_push(&threads, thread);
    }
    char *list = selection_format_list(&threads);
    const char *interned = profile_sprintf(table->run->loaded, "%s", list);
    free(list);
    array_free(&threads);
    free(is_chosen);
    return interned;
}

struct evidence detector_evidence(const struct detector *detector, enum evidence_kind kind,
                                  struct item_filter filter, const id_list *workers,
                                  uint32_t worker)
{
    const struct attribution *table = detector->table;
    const struct classifier_rules *rules = &table->run->context->rules;
    bool is_own_cost = filter.only_own_code && filter.procedure;
    return (struct evidence){
        is_own_cost || kind == EVIDENCE_TIMELINE ? kind : EVIDENCE_OWNERS,
        .procedure = name_of_procedure(detector->table, filter.procedure),
        filter.activity_plus_one
            ? classifier_activity_name(table->ledger->classifier, filter.activity_plus_one - 1)
            : NULL,
        kind == EVIDENCE_TIMELINE ? NULL : list_threads(table, workers, worker),
        .is_per_worker = kind != EVIDENCE_TIMELINE && table->worker_count > 1,
        /* Hiding keeps the cost in the named procedure, but loses its activity. */
        .undoes_hiding = !is_own_cost || !(rules->hidden.count || rules->collapsed.count),
    };
}
