#include "findings/gpu.h"

#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "base/array.h"
#include "findings/overheads.h"

static void set_kernel_evidence(const struct detector *detector, struct finding *finding)
{
    finding->evidence = (struct evidence){EVIDENCE_FLAT, detector->summary->gpu_metric.name,
                                          finding->evidence.procedure, .undoes_hiding = true,
                                          .is_per_worker = detector->table->worker_count > 1};
}

static void report_kernel(const struct detector *detector, struct gpu_cost kernel)
{
    if (!cost_is_notable(detector->table, kernel.cost, detector->summary->workers))
        return;
    enum finding_kind kind = kernel.communicates ? FINDING_COMMUNICATION : FINDING_GPU;
    struct finding *finding =
        detector_add(detector, kind, FORM_GPU_KERNEL, kernel.procedure, kernel.cost);
    finding->kernel = kernel;
    set_kernel_evidence(detector, finding);
}

/* The CPU's calls to the GPU mostly wait for kernels, so calls and kernels make one finding. */
static void report_work(const struct detector *detector, const struct gpu_use *use)
{
    const struct attribution *table = detector->table;
    struct finding calls = overhead_make(detector, FINDING_GPU, ACTIVITY_GPU);
    calls.form = FORM_GPU_WORK;
    double computing = use->busy - use->only_communicating;
    if (cost_is_notable(table, calls.saving, detector->summary->workers))
        array_push(&detector->summary->findings, calls);
    else if (computing >= SUBSTANTIAL * table->length)
        set_kernel_evidence(detector, detector_add(detector, FINDING_GPU, FORM_GPU_WORK,
                                                   use->kernels->procedure, computing));
}

void gpu_find(const struct detector *detector)
{
    const struct attribution *table = detector->table;
    const struct gpu_use *use = &detector->summary->gpu;
    if (!table->is_time_like || !(table->length > 0) || detector->summary->hang.groups.count)
        return;
    /* If the summary's metric is the GPU's own, the kernels and the copies are the hot spots. */
    if (use->is_main_metric) {
        for (size_t at = 0; at < TOP_KERNELS; at++)
            report_kernel(detector, use->kernels[at]);
        report_kernel(detector, (struct gpu_cost){.cost = use->copy_total});
        return;
    }
    if (use->metric != NO_ID || detector->account->shares.items[ACTIVITY_GPU] > 0)
        report_work(detector, use);
    if (use->idle > MAJORITY * table->length) {
        struct gpu_cost top = use->idle_causes[0];
        uint32_t cause = top.cost >= NOTABLE * table->length ? top.procedure : NO_PROCEDURE;
        struct finding *idle = detector_add(detector, FINDING_GPU, FORM_GPU_IDLE, cause, use->idle);
        idle->evidence.kind = EVIDENCE_TIMELINE;
    }
    if (use->only_communicating >= NOTABLE * table->length) {
        uint32_t kernel = NO_PROCEDURE;
        for (size_t at = TOP_KERNELS; at--;)
            kernel = use->kernels[at].communicates ? use->kernels[at].procedure : kernel;
        struct finding *finding =
            detector_add(detector, FINDING_COMMUNICATION, FORM_GPU_COMMUNICATION, kernel,
                         use->only_communicating);
        finding->evidence.kind = EVIDENCE_TIMELINE;
    }
}
