/* What a cost is spent on, who counts as a worker, and whose code it is. */
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/summaries.h"

static const char *activity_of(const char *options, const char *stack)
{
    const char *path = planted("run", keep(format_text("1/1 1 %s\n", stack)));
    return ask("--group-by=activity %s %s", options, path)->rows.items->name;
}

Test(activities, the_outermost_known_frame_decides_unless_it_calls_back)
{
    const char *const cases[][2] = {
        {"main;MPI_Send" MPI ";memcpy" LIBC, "communication"},
        {"main;MPI_Send" MPI ";malloc" LIBC, "communication"},
        {"MAIN__;mpi_allreduce_", "communication"},
        {"MAIN__;mpi_solve_", "compute"},
        {"main;[unknown]@libmpi_cray.so.12", "communication"},
        {"main;MPI_File_write_all" MPI ";MPI_Allreduce" MPI, "io"},
        {"main;H5Dwrite@libhdf5.so.200;malloc" LIBC, "io"},
        {"main;read" LIBC, "io"},
        {"main;read", "compute"},
        {"main;GOMP_parallel" GOMP ";[unknown]" GOMP, "threading"},
        {"main;GOMP_parallel" GOMP ";main._omp_fn.0;exp@libm.so.6", "compute"},
        {"main;GOMP_parallel" GOMP ";main._omp_fn.0;malloc" LIBC, "memory"},
        {"main;__kmpc_barrier@libomp.so.5;sched_yield" LIBC, "threading"},
        {"main;hipMemcpy@libamdhip64.so.5;memcpy" LIBC, "gpu"},
        {"main;usleep" LIBC, "idle"},
        {"main;evolve@libga.so;select@libga.so", "compute"},
        {"main;kmp_search", "compute"},
        {"main;uct_search", "compute"},
        {"main;GOMP_parallel" GOMP ";[unknown]@libkernels.so", "compute"},
        {"main;[unknown]@libtbb.so.12;tbb::detail::d1::start_for::execute", "compute"},
        {"main;[unknown]@libtbb.so.12", "threading"},
        {"blas_thread_server@libopenblas.so.0", "threading"},
        {"blas_thread_server@libopenblas.so.0;dgemm_kernel@libopenblas.so.0", "compute"},
        {"main;Kokkos::Impl::host_thread_yield", "threading"},
        {"main;do_force@libgromacs.so.7;tMPI_Event_wait@libgromacs.so.7", "communication"},
        {"main.main;sync.(*Mutex).Lock", "threading"},
        {"main.main;runtime.chanrecv1", "threading"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(activity_of("", cases[i][0]), cases[i][1], "%s", cases[i][0]);
}

Test(activities, a_librarys_inner_names_count_where_it_is_linked_into_the_program)
{
    const char *path = planted("run", "1/1 1 main;MPI_Init\n1/1 9 uct_iface_progress\n");
    assert_near(
        exclusive(ask("--view=flat --group-by=activity %s", path), "communication", "cpu-clock"),
        10e6);
}

Test(activities, pythons_waits_are_known_in_each_profilers_spelling)
{
    const char *const waits[] = {"threading.py(331): wait", "Condition.wait (threading.py:331)",
                                 "wait (/usr/lib/python3.11/threading.py:331)"};
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        cr_expect_str_eq(ask("--view=flat --group-by=activity %s",
                             scratch_text("run", keep(format_text("run;%s 5\nrun 1\n", waits[i]))))
                             ->rows.items->name,
                         "threading", "%s", waits[i]);
}

Test(activities, by_owner_they_open_into_the_users_procedures_and_those_into_routines)
{
    const char *path = planted("run", "1/1 5 main;halo;MPI_Send" MPI ";memcpy" LIBC
                                      "\n1/1 2 main;halo;MPI_Recv" MPI "\n"
                                      "1/1 3 main;decay;exp@libm.so.6\n1/1 1 main;decay\n");
    const struct answer *flat = ask("--view=flat --group-by=owner --depth=2 %s", path);
    assert_near(exclusive(flat, "communication > halo", "cpu-clock"), 7e6);
    assert_near(exclusive(flat, "communication > halo > MPI_Send", "cpu-clock"), 5e6);
    assert_near(exclusive(flat, "compute > decay", "cpu-clock"), 4e6);
    assert_near(exclusive(flat, "compute > decay > exp", "cpu-clock"), 3e6);
}

Test(own_code, a_stripped_launcher_does_not_swallow_its_library)
{
    const char *summary =
        summary_for("1/1 900 [unknown];Verlet::run@liblammps.so.0;Pair::compute@liblammps.so.0\n"
                    "1/1 100 [unknown];Verlet::run@liblammps.so.0\n");
    assert_contains(summary, "Pair::compute takes 900 ms, called from Verlet::run.");
    assert_silent_on(summary, "without symbols");
    assert_contains(summary_for("1/1 900 [unknown];lzma_code@liblzma.so.5\n"),
                    "\"name\": \"lzma_code\"");
}

Test(own_code, standard_libraries_and_dependencies_are_not_the_users)
{
    const char *const stacks[][2] = {
        {"main.main;main.order;sort.Ints;sort.pdqsort", "main.order"},
        {"java/lang/Thread.run;net/shop/Cart.total", "net/shop/Cart.total"},
        {"app::main;app::count;<hashbrown::map::HashMap as Extend>::extend", "app::count"},
        {"fit (/home/a/fit.py:3);solve (/opt/env/lib/python3.11/site-packages/scipy/linalg.py:9)",
         "fit"},
    };
    for (size_t i = 0; i < COUNT_OF(stacks); i++)
        assert_contains(
            summary_of(scratch_text("run", keep(format_text("%s 500\n", stacks[i][0])))),
            keep(format_text("\"hotspot\", \"name\": \"%s\"", stacks[i][1])));
}

Test(activities, the_users_rules_come_first)
{
    cr_assert_str_eq(activity_of("--activity=halo=^swap", "main;swap;MPI_Send" MPI), "halo");
    cr_assert_str_eq(activity_of("--activity=IO=^dump", "main;dump;pack"), "io");
    assert_contains(refusal("--activity=halo stacks/folded"), "NAME=REGEX");
}

static void assert_activities_add_up(const char *arguments)
{
    const struct answer *flat = ask("--group-by=activity --depth=0 %s", arguments);
    if (!flat->metrics.count || !isfinite(flat->metrics.items->total))
        return;
    double sum = 0;
    array_each (row, &flat->rows)
        sum += row->values[2];
    double whole = flat->metrics.items->total;
    cr_expect(fabs(sum - whole) <= 1e-9 * fabs(whole), "%s: %g of %g", arguments, sum, whole);
}

Test(activities, they_add_up_to_the_total_under_any_hiding_and_selection)
{
    const char *const reductions[] = {"",           "--hide=a",
                                      "--hide=.",   "--collapse=e",
                                      "--own-code", "--activity=new=o --hide=^m --collapse=r"};
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        unsigned threads = ask("--depth=0 %s", *each)->threads;
        for (size_t i = 0; i < COUNT_OF(reductions); i++) {
            assert_activities_add_up(keep(format_text("%s %s", reductions[i], *each)));
            assert_activities_add_up(
                keep(format_text("--thread=0,%u %s %s", threads - 1, reductions[i], *each)));
        }
    }
}

static const char *two_ranks_with_helpers(void)
{
    planted("job/r0.perf", "10/10 100 main;work\n10/11 100 start_thread" LIBC ";poll" LIBC "\n");
    planted("job/r1.perf", "20/20 300 main;work\n20/21 100 start_thread" LIBC ";poll" LIBC "\n");
    return keep(format_text("%s/job", scratch_folder()));
}

Test(workers, the_imbalance_leaves_helpers_out_unless_it_is_per_thread)
{
    const char *job = two_ranks_with_helpers();
    assert_near(inclusive(ask("--view=flat --imbalance %s", job), "work", "cpu-clock mean"), 200e6);
    assert_near(
        inclusive(ask("--view=flat --imbalance --per=thread %s", job), "work", "cpu-clock mean"),
        100e6);
    assert_contains(printed("--imbalance %s", job), "2 helpers left out");
}

Test(workers, an_openmp_thread_without_work_is_one)
{
    const char *path = planted("run", "1/1 200 main;GOMP_parallel" GOMP ";main._omp_fn.0\n"
                                      "1/2 1 start_thread" LIBC ";gomp_thread_start" GOMP "\n");
    assert_near(
        inclusive(ask("--view=flat --imbalance %s", path), "main._omp_fn.0", "cpu-clock imbalance"),
        100e6);
}

Test(workers, ranks_and_lists_select_sums)
{
    const char *job = two_ranks_with_helpers();
    assert_near(total(ask("--rank=1 %s", job), "cpu-clock"), 400e6);
    assert_near(total(ask("--thread=0-1,3 %s", job), "cpu-clock"), 300e6);
    assert_contains(refusal("--rank=2 %s", job), "rank 2");
}

static const char *library_calls(void)
{
    return planted("run",
                   "1/1 5 _start;__libc_start_main" LIBC ";main;MPI_Send" MPI ";memcpy" LIBC "\n"
                   "1/1 3 _start;__libc_start_main" LIBC ";main;qsort" LIBC ";compare\n");
}

Test(own_code, a_library_call_is_one_row_unless_it_calls_back)
{
    const struct answer *tree = ask("--own-code %s", library_calls());
    assert_near(exclusive(tree, "app > main > MPI_Send", "cpu-clock"), 5e6);
    cr_assert_null(row_at(tree, "app > main > MPI_Send > memcpy"));
    assert_near(
        inclusive(ask("--own-code --view=flat %s", library_calls()), "compare", "cpu-clock"), 3e6);
    assert_near(total(tree, "cpu-clock"), 8e6);
}

Test(own_code, a_pattern_replaces_the_guess)
{
    const struct answer *flat = ask("--own-code=main|MPI --view=flat %s", library_calls());
    assert_near(exclusive(flat, "memcpy", "cpu-clock"), 5e6);
    assert_near(exclusive(flat, "qsort", "cpu-clock"), 3e6);
}

Test(own_code, a_collapsed_frame_takes_all_below_it)
{
    const struct answer *flat = ask("--collapse=^main$ --view=flat %s", library_calls());
    assert_near(exclusive(flat, "main", "cpu-clock"), 8e6);
    cr_assert_null(row_at(flat, "qsort"));
}

Test(ready_metrics, they_follow_the_profiles_own_and_take_no_number)
{
    const char *path = scratch_text("out", "events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw\n"
                                           "fn=main\n1 1000 150 50 1 15 5 0 2 0\n");
    const struct answer *tree = ask("%s", path);
    cr_assert_str_eq(tree->metrics.items[8].name, "DLmw");
    assert_near(inclusive(tree, "main", "L1 miss rate"), 10);
    assert_near(inclusive(tree, "main", "LL miss rate"), 1);
    assert_near(inclusive(tree, "main", "cycle estimate"), 1000 + 10 * 21 + 100 * 2);
    const struct answer *derived = ask("--derive=a=$1*2 --derive=b=$10+1 %s", path);
    cr_assert_str_eq(derived->metrics.items[9].name, "a");
    assert_near(inclusive(derived, "main", "b"), 2001);
}

Test(ready_metrics, a_ratio_needs_events_and_not_counts_of_samples)
{
    const char *frame = " \n\t11 main (/bin/a)\n\n";
    const char *events =
        keep(format_text("a 1 1.0: 400 cycles:%sa 1 1.1: 600 instructions:%s", frame, frame));
    assert_near(inclusive(ask("%s", scratch_text("events", events)), "a > main", "IPC"), 1.5);
    const char *samples =
        keep(format_text("a 1 1.0: cycles:%sa 1 1.1: instructions:%s", frame, frame));
    cr_assert_eq(ask("%s", scratch_text("samples", samples))->metrics.count, 2);
}

Test(workers, they_can_be_selected_without_the_helpers)
{
    const char *path = planted("run", "10/10 700 main;relax\n10/11 50 start_thread" LIBC
                                      ";poll" LIBC "\n20/20 300 main;relax\n");
    assert_near(total(ask("%s", path), "cpu-clock"), 1050e6);
    assert_near(total(ask("--thread=workers %s", path), "cpu-clock"), 1000e6);
    assert_near(total(ask("--thread=workers --baseline=%s %s", path, path), "cpu-clock baseline"),
                1000e6);
    assert_contains(printed("--width=80 recording/launched"), "only the workers");
    cr_assert_null(strstr(printed("recording/launched"), "only the workers"));
}
