#include "findings/rules/gpu.h"

#include "base/memory.h"
#include "classify/events.h"
#include "classify/origin.h"
#include "findings/inquiry.h"
#include "findings/phrase.h"
#include "findings/rules/overhead.h"
#include "findings/survey.h"
#include "model/metric.h"
#include "model/profile.h"
#include "model/values.h"
#include "study/compare/noise.h"
#include "study/ledger.h"

#include <math.h>
#include <stdlib.h>

struct kernel {
    uint32_t procedure;
    uint32_t metric;
    double cost;
};

/* Kernel times if there are any, or else instruction samples; NO_ID without either. */
static uint32_t kernel_metric(const struct run *run)
{
    const metric_list *metrics = &run->profile->metrics;
    uint32_t best = NO_ID;
    for (uint32_t at = 0; at < metrics->count; at++)
        if (event_meaning(&metrics->items[at]) == MEANS_GPU_TIME && metric_adds_up(metrics, at) &&
            !metrics->items[at].internal && run->totals[column_of(at, INCLUSIVE)] > 0 &&
            (best == NO_ID || event_is_kernel_time(&metrics->items[at])))
            best = at;
    return best != NO_ID ? best : event_gpu_samples(metrics);
}

/* A new list by procedure. A kernel is the first frame with a name below a launch's placeholder,
 * and holds the device functions that it calls. */
static double *cost_below_launches(const struct inquiry *inquiry, uint32_t metric,
                                   bool (*is_launch)(const char *name))
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->profile;
    const struct charge *charges = survey->ledger->charges.items;
    double *costs = allocate(profile->procedures.count, sizeof *costs);
    uint32_t launch_end = 0;
    for (uint32_t at = 0; at < survey->ledger->charges.count; at++) {
        uint32_t procedure = charges[at].procedure;
        if (charges[at].standing.activity != ACTIVITY_GPU)
            continue;
        const char *name = profile_text(profile, profile->procedures.items[procedure].name);
        if (is_launch(name)) {
            launch_end = charges[at].end;
        } else if (at < launch_end && !origin_is_gpu_copy(name)) {
            costs[procedure] +=
                values_get(survey->run->values, charges[at].slot, column_of(metric, INCLUSIVE));
            at = charges[at].end - 1;
        }
    }
    return costs;
}

static double *cost_by_kernel(const struct inquiry *inquiry, uint32_t metric)
{
    double *costs = cost_below_launches(inquiry, metric, origin_is_kernel_launch);
    if (inquiry_costliest(inquiry, costs))
        return costs;
    free(costs);
    return cost_below_launches(inquiry, metric, origin_is_launching_call);
}

static const char *word_stall(struct inquiry *inquiry, uint32_t kernel)
{
    const metric_list *metrics = &inquiry->survey->run->profile->metrics;
    const char *cause = NULL;
    double most = 0;
    double samples = 0;
    for (uint32_t metric = 0; metric < metrics->count; metric++) {
        const char *stall = event_gpu_stall(metrics, metric);
        if (!stall && metric != event_gpu_samples(metrics))
            continue;
        double *costs = cost_by_kernel(inquiry, metric);
        samples = stall ? samples : costs[kernel];
        cause = stall && costs[kernel] > most ? stall : cause;
        most = stall ? fmax(most, costs[kernel]) : most;
        free(costs);
    }
    return cause && samples >= most && most >= NOISE_DEVIATIONS * noise_of(most, 1)
               ? phrase(inquiry, "; %s of its samples wait for %s",
                        phrase_percent(inquiry, most / samples), cause)
               : "";
}

static struct kernel find_kernel(const struct inquiry *inquiry)
{
    struct kernel kernel = {.metric = kernel_metric(inquiry->survey->run)};
    if (kernel.metric == NO_ID)
        return kernel;
    double *costs = cost_by_kernel(inquiry, kernel.metric);
    kernel.procedure = inquiry_costliest(inquiry, costs);
    kernel.cost = costs[kernel.procedure];
    free(costs);
    return kernel.procedure && inquiry_is_named(inquiry, kernel.procedure) ? kernel
                                                                           : (struct kernel){0};
}

static const char *word_kernel(struct inquiry *inquiry, struct kernel kernel)
{
    const struct run *run = inquiry->survey->run;
    double total = values_get(run->values, TOTAL_SLOT, column_of(kernel.metric, INCLUSIVE));
    bool is_samples = kernel.metric == event_gpu_samples(&run->profile->metrics);
    return phrase(
        inquiry, " The kernel %s has %s of the GPU's %s%s.", phrase_name(inquiry, kernel.procedure),
        phrase_percent(inquiry, kernel.cost / total),
        is_samples                                                          ? "samples"
        : event_is_kernel_time(&run->profile->metrics.items[kernel.metric]) ? "kernel time"
                                                                            : "time",
        word_stall(inquiry, kernel.procedure));
}

/* Streams may be timed like threads. What they compute is then all that the workers do not, since
 * other helpers count as idle. */
static double cost_on_streams(const struct survey *survey, uint32_t subject)
{
    struct sieve sieve = {subject, .activities = OF_COMPUTING};
    return survey_cost(survey, sieve) - survey_mean(survey, sieve) * survey->workers;
}

static const char *word_streams(struct inquiry *inquiry)
{
    const double rounding = 1e-6;
    const struct survey *survey = inquiry->survey;
    double busy = survey->lanes.helpers ? cost_on_streams(survey, NO_PROCEDURE) : 0;
    if (busy <= rounding * survey->total)
        return "";
    double *costs =
        survey_by_subject(survey, (struct sieve){.activities = OF_COMPUTING}, survey->run->values);
    struct kernel kernel = {.cost = WORTH_TELLING * busy};
    for (uint32_t at; (at = inquiry_costliest(inquiry, costs)) && costs[at] > kernel.cost;
         costs[at] = 0) {
        double cost = cost_on_streams(survey, at);
        kernel = cost > kernel.cost ? (struct kernel){at, .cost = cost} : kernel;
    }
    free(costs);
    return phrase(inquiry, " Kernels run for %s%s.", phrase_mean(inquiry, busy / survey->workers),
                  kernel.procedure ? phrase(inquiry, ", %s of that in %s",
                                            phrase_percent(inquiry, kernel.cost / busy),
                                            phrase_name(inquiry, kernel.procedure))
                                   : "");
}

static void note_set_up(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    const struct profile *profile = survey->run->profile;
    const struct charge *charges = survey->ledger->charges.items;
    double mean = 0;
    for (uint32_t at = 0, end = 0; at < survey->ledger->charges.count; at++) {
        if (charges[at].standing.activity != ACTIVITY_GPU)
            continue;
        if (at >= end && origin_sets_gpu_up(profile_text(
                             profile, profile->procedures.items[charges[at].procedure].name)))
            end = charges[at].end;
        if (at < end)
            mean +=
                ledger_cost(survey->ledger, survey->run->values, &charges[at]) / survey->workers;
    }
    if (inquiry_matters(inquiry, mean))
        inquiry_note(inquiry, phrase(inquiry,
                                     "Of the calls to the GPU, %s is its start-up and shutdown, "
                                     "which weigh less in a longer run.",
                                     phrase_mean(inquiry, mean)));
}

void gpu_find(struct inquiry *inquiry)
{
    const struct survey *survey = inquiry->survey;
    if (!survey->measures_effort || survey->activities[ACTIVITY_GPU] <= 0)
        return;
    double mean = survey_mean(survey, (struct sieve){.activities = 1U << ACTIVITY_GPU});
    if (!inquiry_matters(inquiry, mean))
        return;
    bool is_on_gpu = event_meaning(survey->metric) == MEANS_GPU_TIME ||
                     survey->ledger->metric == event_gpu_samples(&survey->run->profile->metrics);
    struct finding finding = overhead_finding(inquiry, FINDING_GPU, ACTIVITY_GPU);
    struct kernel kernel = find_kernel(inquiry);
    finding.share = mean / survey->length;
    finding.text =
        phrase(inquiry, "%s %s.%s%s",
               is_on_gpu ? "The GPU takes" : "Calls to the GPU and waiting for it take",
               phrase_mean(inquiry, mean), is_on_gpu && kernel.procedure ? "" : finding.text,
               kernel.procedure ? word_kernel(inquiry, kernel) : word_streams(inquiry));
    note_set_up(inquiry);
    if (is_on_gpu && kernel.procedure) {
        struct finding named =
            inquiry_finding(inquiry, FINDING_GPU, kernel.procedure, (struct place){0});
        named.share = finding.share;
        named.text = finding.text;
        named.evidence = inquiry_evidence(inquiry, EVIDENCE_CALLERS, kernel.procedure);
        finding = named;
    }
    inquiry_tell(inquiry, finding);
}
