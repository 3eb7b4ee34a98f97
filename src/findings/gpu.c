#include "findings/gpu.h"

#include "analysis/attribution.h"
#include "analysis/thresholds.h"
#include "findings/overheads.h"

static struct evidence evidence_of_kernels(const struct inquiry *inquiry, uint32_t kernel)
{
    return (struct evidence){EVIDENCE_FLAT, inquiry->summary->gpu_metric.name,
                             inquiry_name(inquiry, kernel), .undoes_hiding = true,
                             .is_per_worker = inquiry->table->columns > 1};
}

/* Where the GPU's own time is asked for, its kernels are the hot spots. */
static void tell_kernels(const struct inquiry *inquiry, const struct gpu_use *use)
{
    for (const struct gpu_cost *kernel = use->kernels; kernel < use->kernels + GPU_KERNELS;
         kernel++) {
        if (!attribution_matters(inquiry->table, kernel->cost, inquiry->summary->workers))
            continue;
        struct finding finding =
            inquiry_finding(inquiry, kernel->communicates ? FINDING_COMMUNICATION : FINDING_GPU,
                            FORM_GPU_KERNEL, kernel->cost);
        finding.procedure = kernel->procedure;
        finding.kernel = *kernel;
        finding.evidence = evidence_of_kernels(inquiry, kernel->procedure);
        inquiry_tell(inquiry, finding);
    }
    if (attribution_matters(inquiry->table, use->copies, inquiry->summary->workers)) {
        struct finding finding =
            inquiry_finding(inquiry, FINDING_GPU, FORM_GPU_KERNEL, use->copies);
        finding.kernel = (struct gpu_cost){.cost = use->copies};
        finding.evidence = evidence_of_kernels(inquiry, NO_PROCEDURE);
        inquiry_tell(inquiry, finding);
    }
}

/* The CPU's calls to the GPU are mostly a wait for its kernels, so the two are one finding. */
static void tell_work(const struct inquiry *inquiry, const struct gpu_use *use)
{
    const struct attribution *table = inquiry->table;
    struct finding finding = overhead_finding(inquiry, FINDING_GPU, ACTIVITY_GPU);
    bool waits = attribution_matters(table, finding.saving, inquiry->summary->workers);
    double computing = use->busy - use->bare_communication;
    if (!waits && !(computing >= SUBSTANTIAL * table->length))
        return;
    if (!waits) {
        finding = inquiry_finding(inquiry, FINDING_GPU, FORM_GPU_WORK, computing);
        finding.procedure = use->kernels->procedure;
        finding.evidence = evidence_of_kernels(inquiry, finding.procedure);
    }
    finding.form = FORM_GPU_WORK;
    inquiry_tell(inquiry, finding);
}

void gpu_find(const struct inquiry *inquiry)
{
    const struct attribution *table = inquiry->table;
    const struct gpu_use *use = &inquiry->summary->gpu;
    if (!table->is_time_like || !(table->length > 0) || inquiry->summary->hang.groups.count)
        return;
    if (use->is_the_metric) {
        tell_kernels(inquiry, use);
        return;
    }
    if (use->metric != NO_ID || inquiry->account->parts.items[ACTIVITY_GPU] > 0)
        tell_work(inquiry, use);
    if (use->idle > MOST * table->length) {
        struct finding finding = inquiry_finding(inquiry, FINDING_GPU, FORM_GPU_IDLE, use->idle);
        finding.procedure = use->meanwhile->cost >= WORTH_TELLING * table->length
                                ? use->meanwhile->procedure
                                : NO_PROCEDURE;
        finding.evidence = (struct evidence){EVIDENCE_TIMELINE,
                                             .procedure = inquiry_name(inquiry, finding.procedure)};
        inquiry_tell(inquiry, finding);
    }
    if (use->bare_communication >= WORTH_TELLING * table->length) {
        struct finding finding = inquiry_finding(inquiry, FINDING_COMMUNICATION,
                                                 FORM_GPU_COMMUNICATION, use->bare_communication);
        for (size_t at = GPU_KERNELS; at--;)
            finding.procedure =
                use->kernels[at].communicates ? use->kernels[at].procedure : finding.procedure;
        finding.evidence = (struct evidence){EVIDENCE_TIMELINE,
                                             .procedure = inquiry_name(inquiry, finding.procedure)};
        inquiry_tell(inquiry, finding);
    }
}
