#include "study/threads/run_cache.h"

#include "base/array.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"
#include "classify/events.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/ledger.h"
#include "study/run.h"
#include "study/threads/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns the profile from which roles are judged. That is normally the whole run, `loaded`. But a
 * thread that was only traced has no costs there, so with such a thread it is `cut`, whose costs
 * come from the trace. */
static const struct profile *profile_for_roles(const struct run *run)
{
    const struct threads *threads = &run->loaded->threads;
    if (run->cut == run->loaded || !threads->reader)
        return run->cut;
    double *totals = allocate(threads->count, sizeof *totals);
    threads->reader->add_per_thread(threads->state, TOTAL_SLOT, column_index(0, INCLUSIVE), totals,
                                    run->context->error);
    bool has_trace_only_thread = false;
    for (uint32_t thread = 0; thread < threads->count; thread++)
        has_trace_only_thread |= isnan(totals[thread]);
    free(totals);
    return has_trace_only_thread ? run->cut : run->loaded;
}

const struct worker_role *run_roles(struct run *run)
{
    if (run->roles)
        return run->roles;
    const struct run_context *context = run->context;
    struct run full_run = {0};
    struct ledger *ledger = NULL;
    if (workers_need_ledger(run->loaded) && run_open(&full_run, run->loaded, profile_for_roles(run),
                                                     (id_list){0}, NULL, context->error))
        ledger = ledger_new(&full_run, &(struct classifier_rules){0},
                            run_choose_metric(&full_run, true), *context->progress, context->error);
    run->roles = workers_find(run->loaded, ledger);
    ledger_free(ledger);
    run_close(&full_run);
    run->is_cache_invalid |= failed(context->error);
    return run->roles;
}

const struct ledger *run_ledger(struct run *run)
{
    if (run->ledger)
        return run->ledger;
    const struct worker_role *roles = run_roles(run);
    run->ledger = ledger_new(run, &run->context->rules, run->ledger_metric, *run->context->progress,
                             run->context->error);
    uint32_t count = run->loaded->threads.count;
    bool *is_helper = allocate(count, sizeof *is_helper);
    for (uint32_t thread = 0; thread < count; thread++)
        is_helper[thread] =
            !roles[thread].is_worker && profile_thread(run->loaded, thread).kind == THREAD_CPU;
    if (memchr(is_helper, true, count))
        ledger_set_helpers_idle(run->ledger, is_helper);
    free(is_helper);
    run->is_cache_invalid |= failed(run->context->error);
    return run->ledger;
}

const struct lanes *run_lanes(struct run *run)
{
    if (run->lanes)
        return run->lanes;
    enum per per = run->context->per;
    const struct worker_role *roles = per == PER_THREAD ? NULL : run_roles(run);
    struct lanes lanes = lanes_make(run->loaded, roles, &run->selected, per);
    if (run->selected.count && lanes.first_threads.count < 2) {
        lanes_free(&lanes);
        lanes = lanes_make(run->loaded, roles, &(id_list){0}, per);
    }
    return run->lanes = duplicate(&lanes, 1, sizeof lanes);
}

uint32_t run_count_workers(struct run *run)
{
    const struct profile *profile = run->profile;
    uint32_t mean = run->ledger_metric == NO_ID
                        ? NO_ID
                        : event_find_statistic(&profile->metrics, run->ledger_metric, "Mean");
    double sum_over_mean = mean == NO_ID
                               ? 0
                               : run->totals[column_index(run->ledger_metric, INCLUSIVE)] /
                                     run->totals[column_index(mean, INCLUSIVE)];
    if (run->stated_workers)
        return run->stated_workers;
    if (run->loaded->summed_workers && profile->threads.count == 1)
        return run->loaded->summed_workers;
    if (profile->threads.count == 1)
        return sum_over_mean >= 1 && sum_over_mean <= LIMIT_THREADS ? (uint32_t)round(sum_over_mean)
                                                                    : 1;
    struct lanes lanes = lanes_make(run->loaded, run_roles(run), &run->selected, PER_WORKER);
    uint32_t count = (uint32_t)lanes.first_threads.count;
    lanes_free(&lanes);
    return count ? count : (uint32_t)run->selected.count;
}

id_list run_without_helpers(struct run *run)
{
    id_list kept = {0};
    const struct worker_role *roles = run_roles(run);
    for (uint32_t thread = 0; thread < run->loaded->threads.count; thread++)
        if ((!run->selected.count || id_list_has_sorted(&run->selected, thread)) &&
            (roles[thread].is_worker || profile_thread(run->loaded, thread).kind != THREAD_CPU))
            array_push(&kept, thread);
    if (kept.count == run->loaded->threads.count || !run->loaded->threads.reader)
        array_free(&kept);
    return kept;
}

void run_cache_inherit(struct run *run, const struct run *earlier)
{
    if (earlier->roles && !run->roles && !earlier->is_cache_invalid &&
        (earlier->cut == run->cut || !run->loaded->times.is_separate_metric))
        run->roles = duplicate(earlier->roles, run->loaded->threads.count, sizeof *run->roles);
}

void run_cache_clear(struct run *run)
{
    ledger_free(run->ledger);
    if (run->lanes)
        lanes_free(run->lanes);
    free(run->lanes);
    free(run->roles);
    run->ledger = NULL;
    run->lanes = NULL;
    run->roles = NULL;
    run->is_cache_invalid = false;
}
