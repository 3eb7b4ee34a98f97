#include "findings/inquiry.h"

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

struct finding inquiry_finding(const struct inquiry *inquiry, enum finding_kind kind,
                               enum finding_form form, double saving)
{
    saving = saving > inquiry->table->length ? inquiry->table->length : saving;
    return (struct finding){kind,   form,           IS_WASTE, saving / inquiry->table->length,
                            saving, .thread = NO_ID};
}

void inquiry_tell(const struct inquiry *inquiry, struct finding finding)
{
    if (!finding.evidence.metric)
        finding.evidence.metric = inquiry->summary->metric.name;
    array_push(&inquiry->summary->findings, finding);
}

const char *inquiry_name(const struct inquiry *inquiry, uint32_t procedure)
{
    const struct profile *profile = inquiry->table->run->profile;
    return procedure ? profile_text(profile, profile->procedures.items[procedure].name) : NULL;
}

bool inquiry_is_named(const struct inquiry *inquiry, uint32_t procedure)
{
    return procedure && !words_is_nameless(inquiry_name(inquiry, procedure));
}

uint32_t largest_of(const double *costs, size_t count)
{
    uint32_t largest = 0;
    for (uint32_t at = 1; at < count; at++)
        largest = costs[at] > fmax(0, costs[largest]) ? at : largest;
    return largest;
}

struct extremes inquiry_costs(const struct inquiry *inquiry, const id_list *workers,
                              struct item_filter filter)
{
    double *costs = attribution_by_worker(inquiry->table, inquiry->table->costs, filter);
    struct extremes extremes = extremes_of(workers, costs);
    free(costs);
    return extremes;
}

struct item_filter inquiry_filter_for(const struct inquiry *inquiry, uint32_t procedure,
                                      uint32_t activity)
{
    struct item_filter filter = {.activity_plus_one = activity + 1, .procedure = procedure};
    double own = 0;
    double in_libraries = 0;
    array_each (item, &inquiry->table->items)
        if (item_passes(filter, item))
            *(item->routine ? &in_libraries : &own) += item->sum;
    filter.only_own_code = activity == ACTIVITY_COMPUTE && own >= NEARLY_ALL * (own + in_libraries);
    return filter;
}

struct library_call inquiry_call(const struct inquiry *inquiry, uint32_t item,
                                 const id_list *workers, uint32_t worker)
{
    const struct cost_item *own = &inquiry->table->items.items[item];
    if (!own->procedure)
        return (struct library_call){.thread = NO_ID};
    struct item_filter filter = {0, own->activity + 1, own->procedure, own->routine,
                                 .only_own_code = !own->routine};
    uint32_t routine = own->is_users ? own->routine : own->procedure;
    return (struct library_call){
        own->is_users ? own->procedure : NO_PROCEDURE,
        routine,
        places_main_site(inquiry->table, filter),
        inquiry_costs(inquiry, worker == NO_ID ? workers : &(id_list){&worker, 1, 1}, filter).mean,
        worker == NO_ID ? NO_ID : attribution_thread(inquiry->table, worker),
        own->is_lock,
    };
}

/* A single thread is shown beside all the workers, so it serves only where the mean is of all. */
static const char *list_threads(const struct attribution *table, const id_list *workers,
                                uint32_t worker)
{
    bool are_all = workers->count == table->columns;
    bool is_one = worker != NO_ID && are_all && !table->run->selected.count;
    if (table->columns == 1 ? !table->lanes.helpers
                            : are_all && !is_one && !table->run->selected.count)
        return NULL;
    bool *is_chosen = allocate(table->columns, sizeof *is_chosen);
    array_each (each, workers)
        is_chosen[*each] = !is_one || *each == worker;
    id_list threads = {0};
    for (uint32_t thread = 0; thread < table->run->loaded->threads.count; thread++) {
        uint32_t lane = table->lanes.of_thread[thread];
        /* A table that has only the workers' sum keeps them all in its one column. */
        if (lane != NO_ID && is_chosen[table->columns == 1 ? 0 : lane])
            array_push(&threads, thread);
    }
    char *list = selection_list_of(&threads);
    const char *kept = profile_string(table->run->loaded, "%s", list);
    free(list);
    array_free(&threads);
    free(is_chosen);
    return kept;
}

struct evidence inquiry_evidence(const struct inquiry *inquiry, enum evidence_kind kind,
                                 struct item_filter filter, const id_list *workers, uint32_t worker)
{
    const struct attribution *table = inquiry->table;
    const struct classifier_rules *rules = &table->run->context->rules;
    bool is_own_cost = filter.only_own_code && filter.procedure;
    return (struct evidence){
        is_own_cost || kind == EVIDENCE_TIMELINE ? kind : EVIDENCE_OWNERS,
        inquiry->summary->metric.name,
        inquiry_name(inquiry, filter.procedure),
        filter.activity_plus_one
            ? classifier_activity_name(table->ledger->classifier, filter.activity_plus_one - 1)
            : NULL,
        kind == EVIDENCE_TIMELINE ? NULL : list_threads(table, workers, worker),
        .is_per_worker = kind != EVIDENCE_TIMELINE && table->columns > 1,
        /* Hidden frames leave their cost to the procedure that is named, but lose their activity.
         */
        .undoes_hiding = !is_own_cost || !(rules->hidden.count || rules->collapsed.count),
    };
}
