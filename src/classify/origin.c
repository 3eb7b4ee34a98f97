#include "classify/origin.h"

#include "base/path.h"
#include "base/scan.h"
#include "classify/activity_rules.h"
#include "classify/words.h"

#include <string.h>

/* These are lists for words_match: * at an end matches any text, and ~ matches a blank. */
/* clang-format off */
static const char kernel_modules[] =
    "[kernel* [guest.kernel* *vmlinux* *.ko *.ko.*";
static const char system_modules[] =
    "libc.* libc-* libpthread* librt.* librt-* libdl.* libdl-* ld-* ld64.* ld.so* libgcc_s* *vdso* "
    "libmonitor* libhpcrun* libTAU* vgpreload*";
static const char library_modules[] =
    "libm.* libm-* libmvec* libstdc++* libc++* libgfortran* libquadmath* libifcore* libimf* "
    "libsvml* libintlc* libblas* liblapack* libopenblas* libmkl* libsci* libfftw* libz.* "
    "libpython* libhwloc* libnuma* libblis* libflexiblas* libcblas* libscalapack* libarpack* "
    "libessl* libarmpl* libgsl* libpetsc* libslepc* libHYPRE* libsuperlu* "
    "libdmumps* libsmumps* libzmumps* libcmumps* libmetis* "
    "libparmetis* libcholmod* libumfpack* libsundials* libkokkos* libboost_* libgmp* libmpfr* "
    "libzstd* liblzma* libbz2* liblz4* libssl* libcrypto* libpng* libjpeg* libsqlite* libxml2* "
    "libexpat* libpcre* libglib-* libicu* libevent* libffi* libnss_* libtinfo* libncurses* "
    "libreadline* libcurl* libjvm* libnode* libperl* libR.so libjulia*";
static const char python_packages[] =
    "*/site-packages/* */dist-packages/* */lib/python3* */lib64/python3* *<frozen~*";
static const char launchers[] =
    "mpirun* mpiexec* hydra_* orted orterun prted prterun srun slurmstepd aprun jsrun numactl "
    "taskset env timeout perf perf-exec proftree";
static const char runtime_threads[] =
    "v8::platform::DefaultWorkerThreadsTaskRunner::* v8::platform::DefaultJobWorker::* "
    "node::PlatformWorkerThread v8::internal::ConcurrentMarking::* GC_mark_thread "
    "ConcurrentGCThread::run GangWorker::loop WorkerThread::run GCTaskThread::run VMThread::run "
    "CompileBroker::compiler_thread_loop jl_gc_mark_threadfun jl_parallel_gc_threadfun";
static const char start_up_names[] =
    "start libc_start_* (below~main) clone clone3 start_thread thread_start ret_from_fork* "
    "secondary_startup_64* common_startup_64 monitor_main monitor_begin_thread .TAU~application "
    "tau_pthread_function <program~root> <thread~root> execute_native_thread_routine "
    "std::thread::_State_impl std::thread::_Invoker std::rt::lang_start* runtime.main "
    "runtime.goexit bupc_init* do_bupc_init* upcr_startup* upcri_perthread_spawn";
static const char library_names[] =
    "std::* gnu_cxx::* Eigen::* boost::* Kokkos::* RAJA::* thrust::* core::* alloc::* "
    "gfortran_* svml_* ieee754_* intel_* dl_* memcpy* memmove* memset* memcmp* strlen* strcmp* "
    "exp expf exp_inline log logf log_inline pow powf sin sinf cos cosf sincos tan atan atan2 "
    "sqrt qsort rand random dgemm_ dgemv_ mcount mcount_internal "
    "<system~time* <not~sampled> "
        /* Libraries of Rust, Python and Go, for profiles that have no file names. */
    "<std::* <core::* <alloc::* hashbrown::* <hashbrown::* rayon* <rayon* "
    "<built-in~* threading.py:* queue.py:* selectors.py:* runpy.py:* "
    "contextlib.py:* base_events.py:* contextvars.* runtime.*";
static const char go_library_names[] =
    "runtime/* internal/* bufio.* bytes.* compress/* container/* context.* crypto/* "
    "encoding/* fmt.* hash/* io.* io/* log.* maps.* math.* math/* net.* net/* os.* os/* reflect.* "
    "regexp.* regexp/* slices.* sort.* strconv.* strings.* sync.* sync/* syscall.* testing.* "
    "time.* unicode.* unicode/*";
static const char system_files[] =
    "/usr/include/* */usr/include/* */include/c++/* /usr/lib/gcc/* */lib/clang/* */eigen3/* "
    "*/Eigen/src/* */include/boost/* /rustc/* */.cargo/registry/* *sysdeps/* "
    "*/.cargo/git/* */rustlib/src/* /usr/local/go/src/* /usr/lib/go-* /usr/lib/go/* "
    "/usr/lib/golang/* */libexec/src/* */pkg/mod/* *@v0.* *@v1.* *@v2.*";
/* clang-format on */

bool origin_is_named_module(const char *module)
{
    return *module && !strchr("<~?", *module) && strcmp(module, "[unknown]") != 0;
}

bool origin_is_executable(const char *module)
{
    const char *base = path_basename(module);
    return origin_is_named_module(module) && *module != '[' &&
           !words_match("*.so *.so.* *.gpubin *.map", base) &&
           origin_of_module(module) == ORIGIN_OWN;
}

bool origin_is_launcher(const char *program)
{
    return words_match(launchers, program);
}

enum origin origin_of_module(const char *module)
{
    const char *base = path_basename(module);
    if (words_match(kernel_modules, base))
        return ORIGIN_KERNEL;
    if (words_match(system_modules, base))
        return ORIGIN_SYSTEM;
    if (origin_is_launcher(base))
        return ORIGIN_LAUNCHER;
    bool is_library = words_match(library_modules, base) || activity_rule_for_module(base) ||
                      (words_match("*.so *.so.*", base) && words_match(python_packages, module));
    return is_library ? ORIGIN_LIBRARY : ORIGIN_OWN;
}

enum origin origin_of_name(const char *name, enum origin module)
{
    if (module != ORIGIN_LAUNCHER && words_match(start_up_names, name))
        return ORIGIN_START_UP;
    return module == ORIGIN_OWN && words_match(library_names, name) ? ORIGIN_LIBRARY : module;
}

bool origin_is_go_name(const char *name)
{
    return starts_with(name, "main.") || starts_with(name, "runtime.");
}

bool origin_is_go_library(const char *name)
{
    return words_match(go_library_names, name);
}

bool origin_is_system_file(const char *file)
{
    return words_match(system_files, file) || words_match(python_packages, file);
}

static bool is_source(const char *file)
{
    return words_match("*.c *.cc *.cpp *.cxx *.C *.cu *.h *.hpp *.f *.F *.f90 *.F90",
                       path_basename(file));
}

bool origin_is_beside_main(const char *name, const char *file, const char *main_file)
{
    if (!is_source(file) || !is_source(main_file))
        return false;
    /* A compiler emits these names into the user's files, but they are not the user's code. */
    if (words_match("std::* gnu_cxx::* device_stub_* operator~* malloc", name))
        return false;
    /* Paths without a folder may come from anywhere, so then only main's own file counts. */
    size_t folder_size = (size_t)(path_basename(main_file) - main_file);
    return folder_size ? path_basename(file) == file + folder_size &&
                             strncmp(file, main_file, folder_size) == 0
                       : strcmp(file, main_file) == 0;
}

bool origin_is_python_package(const char *name)
{
    /* PyTorch's profiler strips the site-packages folder from the paths of its own files. */
    return words_match(python_packages, name) || words_match("torch/* tqdm/* numpy/*", name);
}

bool origin_is_runtime_thread(const char *name)
{
    return words_match(runtime_threads, name) ||
           starts_with(name, "node::(anonymous namespace)::PlatformWorkerThread");
}

bool origin_is_main(const char *name)
{
    return words_match("main MAIN__ MAIN_ main.main user_main", name);
}

bool origin_starts_or_ends_runtime(const char *name)
{
    if (words_match("*_Initialized *_Finalized pmpi_initialized* pmpi_finalized*", name))
        return false;
    /* Fortran compilers append underscores, but `mpi_init_grid` is the user's own procedure. */
    return words_match(
        "MPI_Init* PMPI_Init* MPIR_Init* MPII_Init* mpi_init mpi_init_ mpi_init__ mpi_init_thread* "
        "mpi_init_f08* pmpi_init* ompi_mpi_init shmem_init* gasnet_init* MPI_Finalize* "
        "PMPI_Finalize* MPII_Finalize* mpi_finalize mpi_finalize_ mpi_finalize__ mpi_finalize_f08* "
        "pmpi_finalize* ompi_mpi_finalize shmem_finalize* ncclCommInit* cuInit cuCtxCreate* "
        "cuCtxDestroy* cuDevicePrimaryCtx* cudaDeviceReset hipInit hipDeviceReset",
        name);
}

bool origin_is_communication_api(const char *name)
{
    return words_match("MPI_* PMPI_* MPIX_* MPI::* mpi_* pmpi_* shmem_* pshmem_* nvshmem_* upc_* "
                       "upcxx::* tMPI_* nccl* rccl* gfortran_caf_* ARMCI_*",
                       name);
}

bool origin_is_collective(const char *name)
{
    return words_match(
        "*MPI_Barrier* *MPI_Allgather* *MPI_Allreduce* *MPI_Alltoall* "
        "*mpi_barrier* *mpi_allgather* *mpi_allreduce* *mpi_alltoall* *shmem_barrier_all*",
        name);
}

bool origin_is_lock(const char *name)
{
    return words_match(
        "*pthread_mutex_lock* *pthread_mutex_timedlock* *pthread_mutex_unlock* *pthread_rwlock_* "
        "*pthread_spin_lock* std::mutex::lock* "
        "GOMP_critical* GOMP_atomic* *kmpc_critical* omp_set_lock* omp_set_nest_lock* "
        "!$omp~critical* *critical~enter/exit* <omp~mutex* *Mutex).Lock* *Mutex).RLock*",
        name);
}

bool origin_is_parallel_region(const char *name)
{
    return words_match("*._omp_fn.* *omp_outlined* *_par_region* *_par_loop* *.DIR.OMP.* "
                       "!$omp~parallel* exec_blas",
                       name);
}

bool origin_calls_region(const char *name)
{
    return words_match("GOMP_parallel* gomp_thread_start kmpc_fork_call kmp_launch_*", name);
}

bool origin_is_called_by_region(const char *name)
{
    return words_match("GOMP_* kmpc_* omp_*", name) && !origin_calls_region(name);
}

bool origin_is_math_or_string(const char *name, const char *module)
{
    return words_match("libm.* libm-* libmvec*", path_basename(module)) ||
           words_match("memcpy* memmove* memset* memcmp* strlen* strcmp*", name);
}

bool origin_is_dynamic_loader(const char *module)
{
    return words_match("ld-* ld64.* ld.so*", path_basename(module));
}

bool origin_is_fortran_runtime(const char *module)
{
    return words_match("libgfortran*", path_basename(module));
}

bool origin_is_partial_stack_root(const char *name)
{
    return words_match("<partial~call~paths>", name);
}

bool origin_is_gpu_placeholder(const char *name)
{
    return words_match("<gpu~kernel>", name);
}

bool origin_is_gpu_copy(const char *name)
{
    return words_match(
        "*memcpy* *Memcpy* memset* *_memset* *Memset* *_async_copy* Copy CopyHostTo* "
        "CopyDeviceTo* <gpu~copy* <gpu~alloc* <gpu~delete*",
        name);
}
