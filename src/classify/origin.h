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

bool origin_is_known_module(const char *module);
/* A library that is neither a known one nor part of the system is the application: a packaged code
 * is often a small launcher over one large library. So is a module that is not known. */
enum origin origin_of_module(const char *module);

/* Of a bare name in such a module. */
enum origin origin_of_name(const char *name, enum origin module);

/* Java's packages also start with io and net, so Go's count only in a profile that shows Go. */
bool origin_shows_go(const char *name);
bool origin_is_go_library(const char *name);
bool origin_is_system_file(const char *file);
/* Whether its source lies in the folder of main's, and is the user's whatever it is called. */
bool origin_is_beside_main(const char *name, const char *file, const char *main_file);
/* Of a Python function's whole name, which may hold the path of its file. */
bool origin_is_python_package(const char *name);
/* Whether a language's runtime runs it on threads of its own, to compile or to collect garbage. */
bool origin_is_runtime_thread(const char *name);
bool origin_is_main(const char *name);
/* MPI_Init, MPI_Finalize, and the making of a GPU's context. */
bool origin_starts_or_ends_runtime(const char *name);
/* Whether a program calls it to communicate, as against what the library calls within itself. */
bool origin_enters_communication(const char *name);
/* Whether no rank leaves it before all have entered it. */
bool origin_is_collective(const char *name);
/* Whether it takes a lock, as against waiting for work or at a barrier. */
bool origin_is_lock(const char *name);
/* Whether a compiler made it from an OpenMP region. */
bool origin_is_parallel_region(const char *name);
/* Whether it is an OpenMP runtime's routine from which a region is called. */
bool origin_runs_regions(const char *name);
/* Whether it is one that the code of a region calls. */
bool origin_serves_regions(const char *name);
/* Whether a program spends time in it and a runtime does not: mathematics, copying, strings. */
bool origin_is_plain_work(const char *name, const char *module);
bool origin_is_loader(const char *module);
bool origin_is_fortran_runtime(const char *module);

/* Whether it is the root of stacks that a profiler could not unwind. */
bool origin_is_cut_off(const char *name);

/* Whether it is the placeholder below which a GPU's kernels hang. */
bool origin_is_kernel_launch(const char *name);
bool origin_is_gpu_copy(const char *name);
