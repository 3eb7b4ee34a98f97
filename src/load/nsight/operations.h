/* The kernels, copies and memsets of an export's GPUs, under the names that PyTorch gives them. */
#pragma once

#include "load/nsight/nsight_file.h"

/* Reads the GPU operations. Returns whether a CUDA graph was recorded as a single operation,
 * without its kernels. */
bool nsight_read_operations(struct nsight_file *file);
