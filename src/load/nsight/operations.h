/* Reads the GPU kernels, copies and memsets in an SQLite export of Nsight Systems. They get the
 * names that PyTorch's profiler would give them. */
#pragma once

#include "load/nsight/nsight_file.h"

/* Reads the GPU operations. Returns whether a CUDA graph was recorded as a single operation,
 * without its kernels. */
bool nsight_read_operations(struct nsight_file *file);
