/* The CPU samples of an export, whose stacks stand under a root of their own. */
#pragma once

#include "base/array.h"
#include "load/nsight/nsight_file.h"

struct nsight_sample {
    int64_t time;
    uint32_t node;
    uint32_t track; /* its position in the file, until the caller puts the run's thread here */
};

typedef ARRAY(struct nsight_sample) nsight_sample_list;

/* Appends the samples, and adds their stacks to the tree. */
void nsight_read_samples(struct nsight_file *file, struct merger *merger,
                         nsight_sample_list *samples);
