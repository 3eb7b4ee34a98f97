#include "findings/summary.h"

#include "analysis/account.h"
#include "analysis/attribution.h"
#include "analysis/gpu_use.h"
#include "analysis/thresholds.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "classify/classifier.h"
#include "classify/events.h"
#include "findings/changes.h"
#include "findings/flaws.h"
#include "findings/gpu.h"
#include "findings/hot_spots.h"
#include "findings/lateness.h"
#include "findings/overheads.h"
#include "findings/scaling.h"
#include "findings/tiny_calls.h"
#include "model/profile.h"
#include "study/compare/loss.h"
#include "study/study.h"
#include "study/threads/lanes.h"
#include "study/threads/run_cache.h"
#include "study/threads/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns the request's metric, or its base metric, if that is measured and adds up; or NO_ID. */
static uint32_t requested_metric(const struct request *request, const struct study *study)
{
    uint32_t metric = request->metric ? study_find_metric(study, request->metric) : NO_ID;
    metric = metric == NO_ID ? NO_ID : study->infos.items[metric].base;
    return metric < study_profile(study)->metrics.count && study->infos.items[metric].adds_up
               ? metric
               : NO_ID;
}

struct request summary_request(const struct request *request, const struct study *study)
{
    uint32_t metric = requested_metric(request, study);
    struct request trimmed = {study_settings_copy(&request->study),
                              .metric = metric == NO_ID ? NULL : study->metrics.items[metric].name};
    trimmed.study.derive.count = 0;
    trimmed.study.imbalance = NULL;
    trimmed.study.per = PER_WORKER;
    /* The summary leaves the helpers out by itself, and says how many there are. */
    if (selection_is_of_workers(trimmed.study.selection))
        trimmed.study.selection.threads = NULL;
    trimmed.study.prefers_time = true;
    if (texts_equal(trimmed.study.reduction.own_code, ""))
        trimmed.study.reduction.own_code = NULL;
    return trimmed;
}

/* The summary must see waiting in MPI even if the user hides MPI. So this study hides nothing, and
 * the classifier only avoids naming the hidden procedures. */
static struct study *open_study(const struct request *request, const profile_list *profiles,
                                const struct study *existing, const struct progress *progress,
                                struct error *error)
{
    struct study_settings settings = request->study;
    settings.reduction = (struct reduction_rules){0};
    settings.followed = request->metric;
    struct study *study = study_new(profiles, &settings, existing, progress, error);
    if (!study)
        return NULL;
    study->context.rules.own_code = request->study.reduction.own_code;
    study->context.rules.hidden = request->study.reduction.hide;
    study->context.rules.collapsed = request->study.reduction.collapse;
    /* In a series, a file with only the sum of its workers stands for all of them. */
    for (uint32_t at = 0; settings.series && at < study->run_count; at++)
        if (study->runs[at].loaded->threads.count == 1 &&
            run_count_workers(&study->runs[at]) == 1 && !study->runs[at].loaded->times.reader)
            study->runs[at].stated_workers = loss_count_workers(study, at);
    if (requested_metric(request, study) != NO_ID)
        study->runs[THIS_RUN].ledger_metric = requested_metric(request, study);
    return study;
}

static int by_share(const void *left, const void *right)
{
    const struct named_share *a = left;
    const struct named_share *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : strcmp(a->name, b->name);
}

static void list_shares(struct summary *summary, const struct account *account)
{
    const double rounding = 1e-12;
    const struct attribution *table = account->table;
    double total = 0;
    array_each (cost, &table->activities)
        total += *cost;
    for (uint32_t at = 0; at < table->activities.count; at++) {
        const char *name = classifier_activity_name(table->ledger->classifier, at);
        double cost = table->activities.items[at];
        if (fabs(cost) > rounding * fabs(total) && total != 0)
            array_push(&summary->activities, (struct named_share){name, cost, cost / total});
    }
    for (uint32_t at = 0; at < account->shares.count; at++) {
        double share = account->shares.items[at];
        if (fabs(share) > rounding)
            array_push(&summary->account, (struct named_share){account_part_name(account, at),
                                                               share * table->length, share});
    }
    array_sort(&summary->activities, by_share);
    array_sort(&summary->account, by_share);
}

static void make_forecast(struct summary *summary, const struct account *account)
{
    static const uint32_t factors[FORECASTS] = {2, 4, 16};
    /* More workers do not shorten a GPU's work. */
    double parallel = summary->gpu.metric == NO_ID ? efficiency_parallel_work(account) : 0;
    for (size_t at = 0; parallel > 0 && at < FORECASTS; at++)
        summary->forecast[at] = (struct forecast){
            summary->workers * factors[at], summary->length - parallel + parallel / factors[at]};
}

static struct metric without_formulas(struct metric metric)
{
    metric.formula[INCLUSIVE] = metric.formula[EXCLUSIVE] = NULL;
    return metric;
}

static void fill_run_totals(struct summary *summary, const struct account *account)
{
    const struct attribution *table = account->table;
    const metric_list *metrics = &table->run->profile->metrics;
    summary->metric = without_formulas(metrics->items[table->metric]);
    summary->run_length = table->run_length;
    summary->workers = table->run_length.workers;
    bool has_several = table->worker_count > 1;
    summary->has_worker_values =
        has_several && table->is_time_like && table->lanes.per == PER_WORKER;
    summary->has_worker_per_rank = has_several && lanes_are_ranks(&table->lanes, table->run);
    summary->helpers = table->lanes.helper_count;
    summary->length = table->length;
    summary->is_time_like = table->is_time_like;
    summary->is_cpu_time = table->is_cpu_time;
    summary->efficiency = efficiency_measure(table);
    summary->hang = hang_find(table);
    summary->gpu = gpu_use_measure(table);
    if (summary->gpu.metric != NO_ID)
        summary->gpu_metric = without_formulas(metrics->items[summary->gpu.metric]);
    list_shares(summary, account);
    make_forecast(summary, account);
    array_each (worker, &account->shared_cpus.workers)
        array_push(&summary->crowded_threads, thread_of_worker(table, *worker));
    array_each (cpu, &account->shared_cpus.cpus)
        array_push(&summary->crowded_cpus, *cpu);
}

/* Notes what the profile cannot know, where that affects a large part of the run. */
static void find_caveats(struct summary *summary, const struct account *account)
{
    const struct attribution *table = account->table;
    const struct profile *profile = summary->profile;
    double in_libraries = 0;
    array_each (item, &table->items) {
        summary->positive_sum += fmax(item->sum, 0);
        summary->negative_sum -= fmin(item->sum, 0);
        name_id module = profile->procedures.items[item->routine].module;
        if (item->is_user_code && path_is_shared_library(profile_text(profile, module)))
            in_libraries += item->sum / summary->workers;
    }
    if (summary->negative_sum <= (1 - NEARLY_ALL) * summary->positive_sum)
        summary->positive_sum = summary->negative_sum = 0;
    summary->may_skip_callers =
        profile->follows_frame_pointers && cost_is_notable(table, in_libraries, summary->workers);
    array_each (charge, &table->ledger->charges)
        summary->has_estimates |=
            charge->fraction < 1 && charge->frame_class.activity != ACTIVITY_COMPUTE &&
            table->activities.items[charge->frame_class.activity] >= NOTABLE * table->length;
    const metric_list *metrics = &table->run->profile->metrics;
    summary->lacks_ranks = table->worker_count == 1 && !summary->gpu.is_main_metric &&
                           !table->run->selected.count &&
                           event_find_statistic(metrics, table->metric, "Max") == NO_ID &&
                           account->shares.items[ACTIVITY_COMMUNICATION] >= NOTABLE;
}

static int by_urgency(const void *left, const void *right)
{
    const struct finding *a = left;
    const struct finding *b = right;
    if (a->urgency != b->urgency)
        return COMPARE(a->urgency, b->urgency);
    int order = COMPARE(isnan(b->share) ? 1 : b->share, isnan(a->share) ? 1 : a->share);
    return order                ? order
           : a->kind != b->kind ? COMPARE(a->kind, b->kind)
                                : COMPARE(a->procedure, b->procedure);
}

/* A cause is listed first, unless some waste is larger; then it is sorted among the waste. Waiting
 * counts half in that test, since the waiting that a cause explains is only a lower bound. */
static void order_findings(finding_list *findings)
{
    double max_waste = 0;
    array_each (finding, findings) {
        bool waits = finding->kind == FINDING_COMMUNICATION || finding->kind == FINDING_THREADING;
        if (finding->urgency == IS_WASTE)
            max_waste = fmax(max_waste, waits ? finding->share / 2 : finding->share);
    }
    array_each (finding, findings)
        if (finding->urgency == IS_CAUSE && finding->share < max_waste)
            finding->urgency = IS_WASTE;
    array_sort(findings, by_urgency);
}

/* Each kind of finding reads the account, and none reads another's result. */
static void fill_summary(struct summary *summary, struct study *study)
{
    static void (*const finders[])(const struct detector *) = {
        lateness_find,  overheads_find, gpu_find,     tiny_calls_find,
        hot_spots_find, flaws_find,     changes_find, scaling_find};
    struct run *run = &study->runs[THIS_RUN];
    struct attribution table = attribution_new(run, run->ledger_metric);
    struct account account = account_new(&table);
    if (!failed(&study->error)) {
        fill_run_totals(summary, &account);
        find_caveats(summary, &account);
    }
    const struct detector detector = {summary, study, &table, &account};
    for (size_t i = 0;
         i < COUNT_OF(finders) && progress_report(study->progress, "summing up", -1, &study->error);
         i++)
        finders[i](&detector);
    array_each (finding, &summary->findings)
        if (!finding->evidence.metric)
            finding->evidence.metric = summary->metric.name;
    order_findings(&summary->findings);
    account_free(&account);
    attribution_free(&table);
}

struct summary *summary_new(const struct request *request, const profile_list *profiles,
                            const struct study *existing, const struct progress *progress,
                            struct error *error)
{
    struct request trimmed = summary_request(request, existing);
    struct study *study = open_study(&trimmed, profiles, existing, progress, error);
    struct summary *summary = allocate(1, sizeof *summary);
    *summary = (struct summary){
        profiles->items[THIS_RUN],          .workers = 1,
        .run_length.elapsed = NAN,          .is_time_range = request->study.time.range != NULL,
        .efficiency = {NAN, NAN, NAN, NAN}, .series = request->study.series};
    if (study && study->runs[THIS_RUN].ledger_metric != NO_ID)
        fill_summary(summary, study);
    if (study && failed(&study->error))
        *error = study->error;
    study_free(study);
    study_settings_free(&trimmed.study);
    if (!failed(error))
        return summary;
    summary_free(summary);
    return NULL;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    array_free(&summary->activities);
    array_free(&summary->account);
    array_free(&summary->crowded_threads);
    array_free(&summary->crowded_cpus);
    array_free(&summary->runs);
    array_free(&summary->findings);
    hang_free(&summary->hang);
    free(summary);
}
