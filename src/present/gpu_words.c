#include "present/gpu_words.h"

#include "analysis/thresholds.h"
#include "model/unit.h"
#include "present/number.h"
#include "present/phrases.h"
#include "present/waiting_words.h"

#include <math.h>
#include <string.h>

static const char *gpu_amount(const struct summary *summary, double cost)
{
    return phrase_metric_amount(summary, &summary->gpu_metric, cost);
}

static const char *describe_kernel(const struct summary *summary, struct gpu_cost kernel)
{
    return phrase(summary, "%s takes %s%s%s", phrase_procedure(summary, kernel.procedure),
                  gpu_amount(summary, kernel.cost), phrase_on_worker(summary, NO_ID),
                  kernel.stall ? phrase(summary, ", and stalls most often on %s", kernel.stall)
                               : "");
}

static bool has_short_kernels(const struct summary *summary)
{
    struct unit unit = unit_parse(summary->gpu_metric.unit);
    const struct gpu_use *use = &summary->gpu;
    return unit.dimension == DIMENSION_TIME && use->kernel_count >= FEW_SAMPLES &&
           use->kernel_total * unit.size / NANOSECONDS_PER_SECOND <
               SHORT_KERNEL * use->kernel_count;
}

static const char *describe_short_kernels(const struct summary *summary)
{
    const struct gpu_use *use = &summary->gpu;
    return has_short_kernels(summary)
               ? phrase(summary,
                        " The GPU's %s kernels last only %s each, no longer than a launch.",
                        number_with_digits(round(use->kernel_count), NULL, 3).text,
                        gpu_amount(summary, use->kernel_total / use->kernel_count))
               : "";
}

static const char *const fuse_advice =
    "Launch fewer and larger kernels, or capture them in a graph.";
static const char *const copy_advice =
    "Keep the data on the GPU, or overlap the copies with kernels.";
static const char *const tune_advice =
    "Tune the costliest kernel first, with the vendor's kernel profiler.";

struct finding_words describe_gpu_work(const struct summary *summary, const struct finding *finding)
{
    const struct gpu_use *use = &summary->gpu;
    const char *text = ""; /* each sentence ends in a blank, and the last blank is cut off below */
    if (finding->overhead.cost > 0)
        text = phrase(summary, "Calls to the GPU and waiting for it take %s%s.%s ",
                      phrase_amount(summary, finding->overhead.cost),
                      phrase_on_worker(summary, finding->thread),
                      describe_largest_call(summary, finding));
    if (use->busy > 0)
        text = phrase(summary, "%sThe GPU is busy for %s. ", text,
                      phrase_duration(summary, use->busy));
    if (use->kernels->procedure)
        text = phrase(
            summary, "%s%s costliest kernel, %s. ", text, use->busy > 0 ? "Its" : "The GPU's",
            phrase(summary, "%s, takes %s%s", phrase_procedure(summary, use->kernels->procedure),
                   gpu_amount(summary, use->kernels->cost),
                   use->kernels->stall
                       ? phrase(summary, " and stalls most often on %s", use->kernels->stall)
                       : ""));
    if (use->copy_total > (1 - NEARLY_ALL) * use->kernel_total)
        text = phrase(summary, "%sCopies take %s. ", text, gpu_amount(summary, use->copy_total));

    double to_main_unit = unit_factor(summary->gpu_metric.unit, summary->metric.unit);
    bool is_timed = use->metric != NO_ID &&
                    unit_parse(summary->gpu_metric.unit).dimension == DIMENSION_TIME &&
                    to_main_unit > 0;
    /* If the calls take much longer than the GPU's work, they are not just waiting for that work.
     */
    bool is_call_overhead = is_timed && (use->kernel_total + use->copy_total) * to_main_unit <
                                            (1 - SUBSTANTIAL) * finding->overhead.cost;
    bool is_mostly_copies = use->copy_total > use->kernel_total;
    bool waits = finding->overhead.cost > 0;
    struct finding_words words = {
        waits ? "The CPU waits for the GPU's kernels" : "The GPU's kernels take much of the run",
        phrase(summary, "%.*s", (int)strlen(text) - 1, text), .advice = tune_advice};
    if (is_call_overhead || !(use->kernel_total + use->copy_total > 0)) {
        words.headline = "Calls to the GPU hold the CPU up";
        words.advice = has_short_kernels(summary)
                           ? fuse_advice
                           : "Make that call less often, or move it out of the part that matters.";
    } else if (is_mostly_copies) {
        words.headline = waits ? "The CPU waits for copies to and from the GPU"
                               : "Copies to and from the GPU take much of the run";
        words.advice = copy_advice;
    } else if (use->kernels->communicates) {
        words.advice = "Overlap the exchange with other kernels, or exchange less.";
    }
    return words;
}

struct finding_words describe_gpu_kernel(const struct summary *summary,
                                         const struct finding *finding)
{
    struct gpu_cost kernel = finding->kernel;
    if (!kernel.procedure)
        return (struct finding_words){"Copies fill much of the GPU's time",
                                      phrase(summary, "Copies take %s%s.",
                                             gpu_amount(summary, kernel.cost),
                                             phrase_on_worker(summary, NO_ID)),
                                      .advice = copy_advice};
    return (struct finding_words){
        kernel.communicates
            ? "The GPU spends time on communication"
            : phrase(summary, "%s is a hot kernel", phrase_procedure(summary, kernel.procedure)),
        phrase(summary, "The kernel %s.", describe_kernel(summary, kernel)),
        .advice = kernel.communicates ? "Overlap the exchange with other kernels, or exchange less."
                                      : "Tune it with the vendor's kernel profiler."};
}

struct finding_words describe_gpu_idle(const struct summary *summary, const struct finding *finding)
{
    const struct gpu_cost *causes = summary->gpu.idle_causes;
    const char *text = " No one procedure on the CPU accounts for much of that time.";
    if (finding->procedure)
        text = phrase(
            summary, " Meanwhile the CPU spends %s in %s%s.",
            phrase_duration(summary, causes[0].cost), phrase_routine(summary, causes[0].procedure),
            causes[1].cost >= NOTABLE * summary->length
                ? phrase(summary, " and %s in %s", phrase_duration(summary, causes[1].cost),
                         phrase_routine(summary, causes[1].procedure))
                : "");
    return (struct finding_words){
        "The GPU is idle for most of the run",
        phrase(summary, "%s idle for %s.%s%s",
               summary->workers > 1 ? "The average GPU is" : "The GPU is",
               phrase_duration(summary, summary->gpu.idle), text, describe_short_kernels(summary)),
        .advice =
            has_short_kernels(summary) ? fuse_advice
            : causes->is_gpu_call
                ? "Make that call less often, or leave the GPU's start-up out of the recording."
                : "Overlap the CPU's work with the GPU's, or move it to the GPU."};
}

struct finding_words describe_gpu_communication(const struct summary *summary,
                                                const struct finding *finding)
{
    return (struct finding_words){
        "The GPU waits for communication",
        phrase(summary, "For %s the GPU only communicates, with no other kernel running.%s",
               phrase_duration(summary, summary->gpu.only_communicating),
               finding->procedure ? phrase(summary, " The costliest such kernel is %s.",
                                           phrase_procedure(summary, finding->procedure))
                                  : ""),
        .advice =
            "Overlap the exchange with other kernels, and check that the ranks reach it together."};
}
