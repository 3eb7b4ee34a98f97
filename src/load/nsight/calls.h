/* Reads the slices (timed calls) of the CPU threads in an SQLite export of Nsight Systems: NVTX
 * ranges, and calls of MPI, CUDA and the system. */
#pragma once

#include "load/nsight/nsight_file.h"

/* Leaves each thread's slices sorted. Returns how many threads were left out because they have
 * only system calls. */
size_t nsight_read_calls(struct nsight_file *file);
