/* Kernels, copies and memsets, which look the same whatever tool traced them. */
#pragma once

#include "model/profile.h"

enum gpu_operation { GPU_KERNEL, GPU_COPY, GPU_MEMSET };

/* For a format that gives nothing but the name. */
enum gpu_operation gpu_operation_by_name(const char *name);

/* Without a `module`, it has the one that PyTorch would give it. */
uint32_t gpu_operation_procedure(struct profile *profile, enum gpu_operation operation,
                                 const char *name, const char *module);
