#include "classify/activity_rules.h"

#include "base/memory.h"
#include "classify/words.h"

const char *const activity_names[BUILTIN_ACTIVITY_COUNT] = {
    "compute", "communication", "threading", "gpu", "io", "memory", "idle", "cores"};

/* The first rule that matches is used. Names are in the form that words_bare_name returns.
 * In the lists, * matches any text and ~ matches a blank. */
/* clang-format off */
static const struct activity_rule rules[] = {
    /* MPI's file I/O must come before the rule for the rest of MPI. */
    {ACTIVITY_IO, COVERS_CALLEES,
     "MPI_File_* PMPI_File_* MPI_FILE_* mpi_file_* pmpi_file_*",
     "ADIO* MPIOI_*",
     "mca_io_* mca_fcoll_* mca_fbtl_*"},

    /* MPICH and its derivatives (Cray, Intel, MVAPICH), Open MPI, their transport libraries, and
     * the thread-MPI of GROMACS. */
    {ACTIVITY_COMMUNICATION, COVERS_CALLEES,
     "MPI_* PMPI_* pmpi_* MPIX_* MPI::* tMPI_*",
     "MPIR_* MPID* MPIC_* MPII_* ompi_* opal_* orte_* mca_* ucp_* uct_* psm_* psm2_* PMI_* PMIx_*",
     "libmpi.* libmpi_* libmpich* libmpifort* libmpicxx* libopen-pal* libopen-rte* mca_* "
     "libucp.* libuct* libucs.* libucm.* libfabric* libpsm* libinfinipath* libibverbs* libmlx* "
     "libpmi* libcxi* libugni* libdmapp* libxpmem* libpami* libhcoll*"},

    /* MPI's Fortran bindings are listed one by one, since a program may have its own mpi_solve. */
    {ACTIVITY_COMMUNICATION, COVERS_CALLEES,
     "mpi_all* mpi_barrier* mpi_bcast* mpi_bsend* mpi_cart_* mpi_comm_* mpi_exscan* "
     "mpi_fetch_and_op* mpi_finalize* mpi_gather* mpi_get_ mpi_get_f08* mpi_iall* mpi_ibarrier* "
     "mpi_ibcast* mpi_init_ mpi_init_f08* mpi_init_thread* mpi_iprobe* mpi_irecv* mpi_ireduce* "
     "mpi_isend* mpi_issend* mpi_neighbor_* mpi_pack_ mpi_probe* mpi_put_ mpi_put_f08* "
     "mpi_accumulate* mpi_recv* mpi_reduce* mpi_rsend* mpi_scan_ mpi_scatter* mpi_send* "
     "mpi_ssend* mpi_start_ mpi_startall* mpi_test_ mpi_testall* mpi_testany* mpi_testsome* "
     "mpi_type_* mpi_unpack_ mpi_wait* mpi_win_*",
     NULL, NULL},

    {ACTIVITY_COMMUNICATION, COVERS_CALLEES,
     "shmem_* pshmem_* nvshmem* upcr_* upcri_* upc_* gasnet* upcxx::* nccl* rccl* gfortran_caf_* "
     "ARMCI_* gloo::*",
     NULL,
     "libsma.* liboshmem* libnccl* librccl* libgasnet* libcaf*"},

    /* The OpenMP runtimes of GNU, LLVM and Intel, and their states in TAU and HPCToolkit. */
    {ACTIVITY_THREADING, THREAD_POOL,
     "GOMP_* kmpc_* omp_get_* omp_set_* omp_unset_* OpenMP_Thread_Type* OpenMP_Implicit_Task* "
     "OpenMP_Sync_Region* OpenMP_Parallel_Region* OpenMP_*BARRIER* OpenMP_IDLE* <omp~idle* "
     "<omp~overhead* <omp~barrier* <omp~task~wait* <omp~mutex* <OpenMP~*",
     "gomp_* kmp_*",
     "libgomp* libomp.* libomp-* libiomp* libnvomp* libcraymp*"},

    /* The schedulers of TBB, OpenBLAS, Kokkos, Eigen and Rayon, which spin between jobs. The
     * templates of TBB that a program instantiates hold its own loops, and are not listed. */
    {ACTIVITY_THREADING, THREAD_POOL,
     "tbb::detail::r1::* tbb::internal::custom_scheduler* tbb::internal::rml::* "
     "blas_thread_server Kokkos::Impl::ThreadsExec::driver Kokkos::Impl::ThreadsInternal::driver "
     "Eigen::ThreadPoolTempl rayon_core::registry::WorkerThread::wait_until*",
     NULL,
     "libtbb.*"},

    /* Locks and barriers of C, C++, Kokkos, OpenBLAS, Go and Python. */
    {ACTIVITY_THREADING, COVERS_CALLEES,
     "pthread_mutex_* pthread_cond_* pthread_spin_* pthread_rwlock_* pthread_barrier_* "
     "pthread_join* pthread_clockjoin* pthread_create* sem_wait sem_timedwait sem_post "
     "new_sem_wait* lll_lock_* lll_unlock_* futex futex_* do_futex* x64_sys_futex sched_yield "
     "x64_sys_sched_yield std::mutex::* std::condition_variable::* std::thread::join "
     "std::barrier gthread_mutex_* exec_blas_async_wait Kokkos::Impl::host_thread_yield "
     "Kokkos::Impl::spinwait* Kokkos::Impl::root_spinwait* Kokkos::Impl::HostBarrier::* "
     "Kokkos::Impl::HostThreadTeamData::pool_rendezvous* runtime.chanrecv* runtime.chansend* "
     "runtime.selectgo runtime.block runtime.semacquire* runtime.futex* runtime._LostContended* "
     "sync.(*Mutex).* sync.(*RWMutex).* sync.(*WaitGroup).Wait sync.(*Cond).Wait "
     "internal/sync.(*Mutex).* thread.lock.acquire thread.RLock.acquire threading.py:wait "
     "threading.py:join threading.py:acquire threading.py:_wait_for_tstate_lock queue.py:get "
     "<built-in~method~acquire~of~_thread.*",
     NULL, NULL},

    {ACTIVITY_GPU, COVERS_CALLEES,
     "<gpu~* device_stub_* cudaMem* cudaLaunch* cudaMalloc* cudaFree* cudaHost* cudaDevice* "
     "cudaStream* cudaEvent* cudaGraph* cudaThread* cudaSet* cudaGet* cuMem* cuLaunch* cuCtx* "
     "cuStream* cuEvent* cuModule* cuDevice* cuInit hipMem* hipLaunch* hipModule* hipMalloc* "
     "hipFree* hipHost* hipDevice* hipStream* hipEvent* hipGraph* hipSet* hipGet* hsa_* "
     "clCreate* clGet* clBuild* clRelease* "
     "clEnqueue* clFinish clWaitForEvents zeCommand* zeEvent* tgt_target* GOACC_*",
     NULL,
     "libcuda.* libcudart* libcublas* libcufft* libcusparse* libcudnn* libnvidia-* libamdhip* "
     "libhsa-* librocblas* libOpenCL* libze_* libomptarget*"},

    /* HDF5, NetCDF, ADIOS, and the I/O of C, C++, Fortran and the kernel. */
    {ACTIVITY_IO, COVERS_CALLEES,
     "H5A* H5D* H5F* H5G* H5S* H5T* H5P* H5::* h5dwrite_* h5dread_* h5fopen_* h5fcreate_* "
     "h5fclose_* nc_put_* nc_get_* nc_open* nc_create* nc_close nc_sync nc_enddef nf_put_* "
     "nf_get_* netcdf_MOD_* ncmpi_* adios2::* fwrite fread fwrite_unlocked fread_unlocked fopen "
     "fopen64 fclose fflush fprintf fprintf_chk printf printf_chk vfprintf fputs fputc puts putc "
     "putchar fgets fgetc getc getline getdelim fscanf isoc99_fscanf isoc23_fscanf fseek "
     "IO_file_* IO_new_file_* IO_f* IO_new_f* IO_puts IO_getline* fsync fdatasync pread pread64 "
     "pwrite pwrite64 readv writev open64 lseek lseek64 read_nocancel write_nocancel "
     "std::basic_filebuf std::basic_ofstream std::basic_ifstream std::basic_file "
     "std::__basic_file std::endl std::ostream::flush gfortran_st_* gfortran_transfer_* "
     "for_write_* for_read_* ksys_read ksys_write vfs_read vfs_write sys_read sys_write "
     "x64_sys_read x64_sys_write x64_sys_openat x64_sys_fsync",
     NULL,
     "libhdf5* libnetcdf* libpnetcdf* libadios* libdarshan* liblustre*"},

    {ACTIVITY_IO, COMMON_NAMES,
     "read write open openat close stat fstat send recv sendto recvfrom sendmsg recvmsg",
     NULL, NULL},

    /* In a stripped libgfortran, READ and WRITE can be recognised only by their callees. */
    {ACTIVITY_IO, IN_FORTRAN,
     "snprintf* vsnprintf* strtod strtof strtold",
     NULL, NULL},

    /* The allocators, and the kernel as it hands out pages. */
    {ACTIVITY_MEMORY, COVERS_CALLEES,
     "malloc calloc realloc cfree memalign posix_memalign aligned_alloc int_malloc int_free* "
     "int_realloc malloc_consolidate sysmalloc systrim unlink_chunk* operator~new* "
     "operator~delete* je_* tc_malloc tc_free tc_new* tc_delete* mi_malloc mi_free rust_alloc* "
     "rust_dealloc rust_realloc runtime.mallocgc for_alloc* for_dealloc* mmap mmap64 munmap "
     "mremap madvise brk sbrk asm_exc_page_fault exc_page_fault page_fault do_page_fault "
     "handle_mm_fault do_user_addr_fault do_mem_abort clear_page* runtime.gcBgMarkWorker* "
     "runtime.bgsweep runtime.bgscavenge",
     NULL,
     "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc*"},

    {ACTIVITY_MEMORY, COMMON_NAMES,
     "free",
     NULL, NULL},

    {ACTIVITY_IDLE, COVERS_CALLEES,
     "<no~activity> nanosleep clock_nanosleep usleep epoll_wait epoll_pwait ppoll pselect "
     "poll_nocancel select_nocancel waitpid wait4 sigwait sigsuspend std::this_thread::sleep_for "
     "do_idle cpu_idle cpu_startup_entry default_idle intel_idle schedule_vol sys_select "
     "sys_poll time.sleep <built-in~function~sleep> selectors.py:select runtime.usleep "
     "runtime.netpoll",
     NULL, NULL},

    {ACTIVITY_IDLE, COMMON_NAMES,
     "sleep poll select pause",
     NULL, NULL},
};
/* clang-format on */

const struct activity_rule *activity_rule_for_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (words_match(rules[i].names, name))
            return &rules[i];
    return NULL;
}

const struct activity_rule *activity_rule_for_internal(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (words_match(rules[i].internal_names, name))
            return &rules[i];
    return NULL;
}

const struct activity_rule *activity_rule_for_module(const char *module)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (words_match(rules[i].modules, module))
            return &rules[i];
    return NULL;
}
