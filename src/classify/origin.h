/* A guess at whose code something is, from its module, its file and its name. */
#pragma once

#include <stdbool.h>

enum origin {
    ORIGIN_OWN, /* the user's code */
    ORIGIN_LIBRARY,
    ORIGIN_SYSTEM, /* the C library and the like, which runtimes also use internally */
    ORIGIN_KERNEL,
    ORIGIN_START_UP, /* the code that calls main or a thread's routine */
    ORIGIN_LAUNCHER, /* mpirun, srun and the like */
};

/* Whether the module is the user's program itself, and not a library, a launcher or the like. */
bool origin_is_executable(const char *module);
/* Whether a program of this name only starts others. */
bool origin_is_launcher(const char *program);

/* Whether the module has a real name, and not an empty one or one such as "[unknown]". */
bool origin_is_named_module(const char *module);
/* Guesses from the module's path. A library that is neither well known nor in a Python package
 * counts as the user's, because a packaged application is often a small program over one large
 * library. An unknown module also counts as the user's. */
enum origin origin_of_module(const char *module);

/* Refines the origin of a procedure's module by the name that words_bare_name gives it. */
enum origin origin_of_name(const char *name, enum origin module);

/* Whether a procedure of this name shows that the program is written in Go. */
bool origin_is_go_name(const char *name);
/* Whether the procedure is in Go's standard library. Ask this only about a Go program, because
 * Java's packages also start with io and net. */
bool origin_is_go_library(const char *name);
/* Whether the source file belongs to the system, a compiler or an installed package. */
bool origin_is_system_file(const char *file);
/* Whether the procedure is the user's because its C, C++ or Fortran file is in main's folder.
 * `name` is from words_bare_name. */
bool origin_is_beside_main(const char *name, const char *file, const char *main_file);
/* Whether a Python function is in an installed package, going by the path within its name. */
bool origin_is_python_package(const char *name);
/* Whether the procedure runs a language's background thread, to compile or collect garbage. */
bool origin_is_runtime_thread(const char *name);
/* Whether this is the name of a program's main procedure, such as main, MAIN__ or main.main. */
bool origin_is_main(const char *name);
/* Whether the routine is like MPI_Init or MPI_Finalize, or sets up or ends a GPU's context. */
bool origin_starts_or_ends_runtime(const char *name);
/* Whether the routine is a communication library's public one, and not an internal one. */
bool origin_is_communication_api(const char *name);
/* Whether no rank leaves the routine before all ranks have entered it. */
bool origin_is_collective(const char *name);
/* Whether the routine takes or releases a lock. Waiting for work or at a barrier does not count. */
bool origin_is_lock(const char *name);
/* Whether the procedure stands for a parallel region of OpenMP or of OpenBLAS. */
bool origin_is_parallel_region(const char *name);
/* Whether this routine of an OpenMP runtime calls the code of a region. */
bool origin_calls_region(const char *name);
/* Whether this routine of an OpenMP runtime is called by the code of a region. */
bool origin_is_called_by_region(const char *name);
/* Whether the routine does mathematics, copying or strings, which a runtime seldom needs. */
bool origin_is_math_or_string(const char *name, const char *module);
bool origin_is_dynamic_loader(const char *module);
bool origin_is_fortran_runtime(const char *module);

/* Whether the frame is the root of the stacks that a profiler could not unwind. */
bool origin_is_partial_stack_root(const char *name);

/* Whether the frame is the placeholder that is the parent of a GPU's kernels. */
bool origin_is_gpu_placeholder(const char *name);
/* Whether a GPU's operation copies, fills, allocates or frees memory. */
bool origin_is_gpu_copy(const char *name);
