/* Makes the procedures of GPU kernels, copies and memsets in the same way for all trace formats. */
#pragma once

#include "model/profile.h"

enum gpu_operation { GPU_KERNEL, GPU_COPY, GPU_MEMSET };

/* Guesses the kind of operation, for formats that record only its name. */
enum gpu_operation gpu_operation_by_name(const char *name);

/* Returns the operation's procedure, and adds it if it is new. A NULL or empty `module` becomes
 * "kernel", "gpu_memcpy" or "gpu_memset", as in PyTorch. */
uint32_t gpu_operation_procedure(struct profile *profile, enum gpu_operation operation,
                                 const char *name, const char *module);
