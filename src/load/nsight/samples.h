/* Reads the CPU samples in an SQLite export of Nsight Systems. Their stacks go under a separate
 * root, <cpu samples>. */
#pragma once

#include "base/array.h"
#include "load/nsight/nsight_file.h"

struct nsight_sample {
    int64_t time;
    uint32_t node;  /* the merger's node for its innermost frame */
    uint32_t track; /* an index into the file's tracks; the caller replaces it with the thread */
};

typedef ARRAY(struct nsight_sample) nsight_sample_list;

/* Appends the samples, and adds their stacks to the tree. */
void nsight_read_samples(struct nsight_file *file, struct merger *merger,
                         nsight_sample_list *samples);
