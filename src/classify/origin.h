/* A guess at whose code something is, from its module, its file and its name. */
#pragma once

#include <stdbool.h>

enum origin {
    ORIGIN_OWN,
    ORIGIN_LIBRARY,
    ORIGIN_SYSTEM, /* the C library and its like, which a runtime uses for its own ends */
    ORIGIN_KERNEL,
    ORIGIN_START_UP, /* what leads to main or to a thread's routine */
    ORIGIN_LAUNCHER,
};

bool origin_is_executable(const char *module);
/* Whether a program of this name only starts others. */
bool origin_is_launcher(const char *program);

/* `program` is the executable's path, or "". A module that is not known counts as the user's. */
enum origin origin_of_module(const char *module, const char *program);

/* Of a bare name in such a module. */
enum origin origin_of_name(const char *name, enum origin module);
bool origin_is_system_file(const char *file);
/* Whether its source lies in the folder of main's, and is the user's whatever it is called. */
bool origin_is_beside_main(const char *name, const char *file, const char *main_file);
bool origin_is_main(const char *name);
bool origin_starts_communication(const char *name);
bool origin_ends_communication(const char *name);
/* Whether a program calls it to communicate, as against what the library calls within itself. */
bool origin_enters_communication(const char *name);
/* Whether a compiler made it from an OpenMP region. */
bool origin_is_parallel_region(const char *name);
/* Whether it is an OpenMP runtime's routine from which a region is called. */
bool origin_runs_regions(const char *name);
/* Whether it is one that the code of a region calls. */
bool origin_serves_regions(const char *name);
/* Whether a program spends time in it and a runtime does not: mathematics, copying, strings. */
bool origin_is_plain_work(const char *name, const char *module);
bool origin_is_fortran_runtime(const char *module);

/* Whether it is the root of stacks that a profiler could not unwind. */
bool origin_is_cut_off(const char *name);

/* Whether it is the placeholder below which a GPU's kernels hang. */
bool origin_is_kernel_launch(const char *name);
/* A runtime's routine, which a kernel may stand straight below. */
bool origin_is_launching_call(const char *name);
bool origin_is_gpu_copy(const char *name);
/* It makes or ends a GPU's context. */
bool origin_sets_gpu_up(const char *name);
