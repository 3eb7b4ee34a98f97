/* What a run's GPUs did, and what the CPU did while they were idle. */
#pragma once

#include "analysis/attribution.h"

enum { TOP_KERNELS = 3, GPU_IDLE_CAUSES = 2 };

struct gpu_cost {
    uint32_t procedure; /* NO_PROCEDURE if there is none */
    double cost;
    bool communicates; /* a kernel that exchanges data, as those of NCCL do */
    bool is_gpu_call;  /* a call of the GPU's API, which runs on the CPU */
    const char *stall; /* the commonest cause of stalls in a kernel's samples, or NULL */
};

struct gpu_use {
    /* The metric of the GPU's time or samples, or NO_ID. Kernels and copies use its unit. */
    uint32_t metric;
    bool is_main_metric;                  /* `metric` is the table's, and measures only the GPU */
    struct gpu_cost kernels[TOP_KERNELS]; /* the costliest first; costs are per worker */
    double kernel_total, copy_total;      /* per worker */
    double kernel_count;                  /* launches per worker; 0 if it is not known */

    /* Means over the ranks with a GPU, in the table's metric. The doubles are NaN if untraced. */
    double busy, idle;
    double only_communicating;                    /* communication that overlaps no other kernel */
    struct gpu_cost idle_causes[GPU_IDLE_CAUSES]; /* what the CPU did while the GPU was idle */
};

struct gpu_use gpu_use_measure(const struct attribution *table);
