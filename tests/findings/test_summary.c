/* Each kind of finding on a run with the problem planted, and on its healthy twin. */
#include "base/scan.h"
#include "base/text.h"
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/shell.h"
#include "tests/support/summaries.h"

static const char late_rank[] = "10/10 600 main:5;relax:20\n"
                                "10/10 100 main:6;edge:30\n"
                                "10/10 300 main:7;norm:40;PMPI_Allreduce" MPI "\n"
                                "20/20 600 main:5;relax:20\n"
                                "20/20 400 main:6;edge:30\n";

Test(summary, an_imbalance_is_told_and_not_the_wait_that_it_causes)
{
    const char *summary = summary_for(late_rank);
    assert_kinds(summary, "imbalance hotspot hotspot ");
    assert_contains(
        finding(summary, 0),
        "\"name\": \"edge\", \"file\": \"app.c\", \"line\": 30, \"worker\": \"thread 20 (app)\"");
    assert_contains(
        finding(summary, 0),
        "edge at app.c:30 takes 400 ms on thread 20 (app) and 250 ms on average. The others "
        "wait in MPI_Allreduce, called from norm at app.c:40.");
    assert_contains(finding(summary, 0), "\"headline\": \"Thread 20 (app) has too much work\"");
    assert_contains(finding(summary, 0), "\"advice\": \"Divide the work");
    assert_near(number(finding(summary, 0), "saving"), 150e6);
    assert_near(part(summary, "imbalance"), 0.15);
    assert_near(number(finding(summary, 0), "share"), 0.15);
    assert_near(number(summary, "load_balance"), 0.85);
    assert_near(number(summary, "communication_efficiency"), 1);
    assert_near(number(summary, "parallel_efficiency"), 0.85);
}

Test(summary, the_uneven_line_is_named_and_not_the_hottest)
{
    const char *summary = summary_for("10/10 600 main:5\n10/10 300 main:7;MPI_Barrier" MPI "\n"
                                      "20/20 600 main:5\n20/20 300 main:6\n");
    assert_contains(finding(summary, 0), "\"line\": 6,");
}

Test(summary, a_rank_that_began_as_its_launcher_counts_like_the_others)
{
    const char *lines = keep(format_text("20/20=hydra_pmi_proxy 1 execve" LIBC "\n%s", late_rank));
    assert_contains(finding(summary_for(lines), 0), "on thread 20 (app) and 250 ms on average.");
}

Test(summary, a_launcher_whose_stacks_break_off_is_no_worker)
{
    const char *summary = summary_for("5/5=mpiexec 40 execve" LIBC "\n"
                                      "6/6=hydra_pmi_proxy 30 read" LIBC "\n"
                                      "10/10 1000 main;relax\n20/20 1000 main;relax\n");
    assert_contains(summary, "\"workers\": 2,");
    assert_contains(summary, "\"load_balance\": 1,");
    assert_kinds(summary, "hotspot ");
}

Test(summary, phases_that_even_out_in_the_totals_are_each_told)
{
    const char *summary = summary_for("10/10 500 main;push\n10/10 100 main;solve\n"
                                      "10/10 400 main;after_solve;MPI_Barrier" MPI "\n"
                                      "20/20 100 main;push\n20/20 500 main;solve\n"
                                      "20/20 400 main;after_push;MPI_Barrier" MPI "\n");
    assert_kinds(summary, "imbalance imbalance hotspot hotspot ");
    assert_contains(finding(summary, 0), "called from after_push");
    assert_near(number(finding(summary, 0), "saving"), 200e6);
    assert_contains(finding(summary, 1), "called from after_solve");
}

Test(summary, a_healthy_run_gets_no_notes)
{
    const char *summary = summary_for("10/10 1000 main;relax\n20/20 980 main;relax\n"
                                      "20/20 20 main;MPI_Barrier" MPI "\n");
    assert_kinds(summary, "hotspot ");
    assert_contains(summary, "\"notes\": []");
}

Test(summary, a_difference_within_the_noise_is_no_imbalance)
{
    const char *summary = summary_for("10/10 70 main;relax\n20/20 50 main;relax\n"
                                      "20/20 1 main;MPI_Barrier" MPI "\n");
    assert_kinds(summary, "hotspot ");
    assert_near(part(summary, "imbalance"), 0);
}

Test(summary, helpers_make_no_imbalance)
{
    const char *summary =
        summary_for("10/10 500 main;relax\n10/10 5 main;MPI_Barrier" MPI "\n"
                    "10/11 500 start_thread" LIBC ";progress" MPI ";poll" LIBC "\n"
                    "20/20 505 main;relax\n");
    assert_kinds(summary, "hotspot ");
    assert_near(number(summary, "workers"), 2);
    assert_near(number(summary, "helpers"), 1);
    assert_near(part(summary, "idle"), 0);
}

Test(summary, threads_with_jobs_of_their_own_are_not_uneven)
{
    assert_kinds(
        summary_for("10/10 900 main;solve\n10/11=logger 200 start_thread" LIBC ";compress\n"),
        "hotspot hotspot ");
}

Test(summary, serial_work_is_told_once)
{
    const char *summary = summary_for("10/10 400 main:3;assemble:9\n"
                                      "10/10 600 " MASTER "main._omp_fn.0;element\n"
                                      "10/11 600 " FOLLOWER "main._omp_fn.0;element\n"
                                      "10/11 400 " FOLLOWER "gomp_barrier_wait_end" GOMP "\n");
    assert_kinds(summary, "serial hotspot ");
    assert_contains(finding(summary, 0), "assemble at app.c:9 takes 400 ms on thread 10 (app) "
                                         "alone. The others wait in the idle loop of OpenMP.");
    assert_near(number(finding(summary, 0), "share"), 0.2);
}

Test(summary, neither_the_loader_nor_another_process_is_a_teams_serial_work)
{
    assert_kinds(summary_for("10/10 300 _start@ld-linux.so.2;_dl_relocate_object@ld-linux.so.2\n"
                             "10/10 600 " MASTER "main._omp_fn.0\n10/11 600 " FOLLOWER
                             "main._omp_fn.0\n"
                             "30/30=other 300 main;parse\n"),
                 "hotspot hotspot ");
}

Test(summary, waste_names_the_routine_and_the_users_call)
{
    const char *const cases[][3] = {
        {"PMPI_Sendrecv" MPI ";memcpy" LIBC, "communication",
         "in MPI_Sendrecv, called from step at app.c:12"},
        {"pthread_mutex_lock" LIBC, "threading",
         "in pthread_mutex_lock, called from step at app.c:12"},
        {"__GI___libc_write" LIBC, "io", "in write, called from step at app.c:12"},
        {"cfree" LIBC, "memory", "in free, called from step at app.c:12"},
        {"cudaMemcpy@libcudart.so.12", "gpu", "in cudaMemcpy, called from step at app.c:12"},
        {"nanosleep" LIBC, "idle", "in nanosleep, called from step at app.c:12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *summary = summary_for(
            keep(format_text("1/1 700 main;work\n1/1 300 main;step:12;%s\n", cases[i][0])));
        assert_kinds(summary, keep(format_text("%s hotspot ", cases[i][1])));
        assert_contains(finding(summary, 0), "\"name\": \"step\"");
        assert_contains(finding(summary, 0), cases[i][2]);
        assert_near(number(finding(summary, 0), "share"), 0.3);
    }
}

Test(summary, waste_under_a_twentieth_is_not_told)
{
    assert_kinds(summary_for("1/1 960 main;work\n1/1 40 main;malloc" LIBC "\n"), "hotspot ");
}

Test(summary, starting_mpi_is_a_fault_only_where_it_dominates)
{
    const char *summary = summary_for("1/1 900 main;work\n1/1 100 main;PMPI_Init" MPI "\n");
    assert_kinds(summary, "hotspot ");
    assert_near(part(summary, "start-up"), 0.1);
    assert_kinds(summary_for("1/1 500 main;work\n1/1 500 main;PMPI_Init" MPI "\n"),
                 "communication hotspot ");
}

Test(summary, ending_mpi_counts_as_its_start_up)
{
    const char *summary = summary_for("1/1 60 main;PMPI_Init" MPI "\n1/1 880 main;work\n"
                                      "1/1 60 main;PMPI_Finalize" MPI "\n");
    assert_kinds(summary, "hotspot ");
    assert_near(part(summary, "start-up"), 0.12);
}

Test(summary, a_wait_at_the_end_for_a_late_rank_hides_no_communication)
{
    assert_kinds(summary_for("1/1 100 main;MPI_Send" MPI "\n1/1 900 main;work\n"
                             "2/2 100 main;MPI_Recv" MPI "\n2/2 600 main;work\n"
                             "2/2 300 main;PMPI_Finalize" MPI "\n"),
                 "imbalance communication hotspot ");
}

#define BROKEN "[unknown]" MPI

/* Two ranks: what comes first, ten rounds of 80 ms of work and a wait, and 20 ms of ending. Each
 * sample follows the last by its period, and no stack in MPI reaches the program. */
static const char *with_broken_stacks(const char *first, int late_by, int wait)
{
    const char *lines = "";
    for (int rank = 1; rank <= 2; rank++) {
        for (char *rest = keep(format_text("%s", first)), *line; (line = strsep(&rest, "\n"));)
            lines = keep(format_text("%s%d/%d %s\n", lines, rank, rank, line));
        int lag = rank == 1 ? late_by : 0;
        for (int round = 0; round < 10; round++)
            lines = keep(format_text("%s%d/%d %d main;work\n%d/%d %d " BROKEN "\n", lines, rank,
                                     rank, 80 + lag, rank, rank, wait + late_by - lag));
        lines = keep(format_text("%s%d/%d 20 " BROKEN "\n", lines, rank, rank));
    }
    return planted_in_time("run", lines);
}

Test(summary, broken_stacks_before_and_after_the_work_are_no_communication)
{
    const char *summary = summary_of(with_broken_stacks("100 " BROKEN, 0, 0));
    assert_kinds(summary, "hotspot ");
    cr_assert_float_eq(part(summary, "start-up"), 120.0 / 920, 0.002);
    assert_kinds(summary_of(with_broken_stacks("1 " BROKEN "\n200 main;work\n100 " BROKEN, 0, 0)),
                 "hotspot ");
}

Test(summary, what_mpi_reads_as_it_starts_is_no_io)
{
    assert_kinds(summary_of(with_broken_stacks("70 read" LIBC "\n100 " BROKEN, 0, 0)), "hotspot ");
    assert_kinds(summary_of(with_broken_stacks("170 read" LIBC "\n20 " BROKEN, 0, 0)),
                 "io hotspot ");
}

Test(summary, broken_stacks_amid_the_work_are_communication_or_imbalance)
{
    assert_kinds(summary_of(with_broken_stacks("60 " BROKEN, 0, 10)), "communication hotspot ");
    assert_kinds(summary_of(with_broken_stacks("60 " BROKEN, 20, 0)), "imbalance hotspot ");
    const char *burst = "4 " BROKEN "\n200 main;work\n150 " BROKEN;
    assert_kinds(summary_of(with_broken_stacks(burst, 0, 0)), "communication hotspot ");
    const char *middle =
        keep(format_text("--time=0.3:0.6 %s", with_broken_stacks("60 " BROKEN, 0, 8)));
    assert_kinds(summary_of(middle), "communication hotspot ");
}

Test(summary, a_hot_spot_is_the_users_procedure_with_the_library_that_it_calls)
{
    const char *summary =
        summary_for("1/1 800 main:2;decay:8;exp@libm.so.6\n1/1 200 main:2;decay:9\n");
    assert_contains(
        finding(summary, 0),
        "decay takes 1.00 s, called from main. Of that, 800 ms is in exp, called at app.c:8.");
}

Test(summary, hiding_changes_whom_a_finding_names_but_hides_no_waste)
{
    const char *path =
        planted("run", "1/1 700 main;work\n1/1 300 main;step;wrapper;MPI_Send" MPI "\n");
    const char *summary = summary_of(keep(format_text("--hide=MPI_|wrapper %s", path)));
    assert_contains(finding(summary, 0), "\"kind\": \"communication\", \"name\": \"step\"");
}

Test(summary, a_selection_is_summed_up_by_itself)
{
    const char *summary = summary_of(keep(format_text("--thread=0 %s", planted("run", late_rank))));
    assert_kinds(summary, "communication hotspot hotspot ");
    assert_contains(summary, "\"efficiency\": null");
}

static const char *compared(const char *now, const char *before)
{
    return summary_of(
        keep(format_text("--baseline=%s %s", planted("old", before), planted("new", now))));
}

Test(summary, a_change_is_told_only_beyond_the_noise)
{
    const char *before = "1/1 600 main;smooth\n1/1 200 main;project\n";
    const char *slower = "1/1 600 main;smooth\n1/1 400 main;project\n";
    assert_contains(finding(compared(slower, before), 0),
                    "The cost of project is 400 ms, against 200 ms in the baseline: 200 ms more.");
    assert_kinds(compared(slower, before), "regression hotspot hotspot ");
    assert_kinds(compared(before, slower), "improvement hotspot hotspot ");
    assert_kinds(compared("1/1 600 main;smooth\n1/1 250 main;project\n", before),
                 "hotspot hotspot ");
    assert_kinds(compared("1/1 600 main;smooth\n1/1 200 main;renamed\n", before),
                 "hotspot hotspot ");
}

Test(summary, flaws_of_the_recording_come_first_with_their_remedy)
{
    assert_contains(
        finding(summary_for("1/1 16 main;work\n"), 0),
        "With only 16 samples, a share may be off by 25 points. To fix that: perf record -F");
    assert_contains(finding(summary_for("1/1 500 work\n"), 0), "--call-graph dwarf");
    const char *stripped = summary_for("1/1 500 [unknown];[unknown]\n");
    assert_kinds(stripped, "recording ");
    assert_contains(stripped, "without symbols");
}

static const char *summary_of_calls(int calls)
{
    return summary_of(
        scratch_text("out", keep(format_text("events: Ir\nfl=a.c\nfn=main\n1 9000000\ncfn=get\n"
                                             "calls=%d 5\n2 12000000\nfn=get\n5 12000000\n",
                                             calls))));
}

Test(summary, tiny_calls_need_millions_of_them)
{
    assert_contains(finding(summary_of_calls(3000000), 0),
                    "get is called 3.00M times for 4 Ir each");
    assert_kinds(summary_of_calls(3000), "hotspot hotspot ");
}

Test(summary, stored_statistics_show_an_uneven_loop_in_a_frame_that_waits)
{
    const char *path = scratch_text(
        "experiment.xml",
        "<HPCToolkitExperiment version=\"2.0\"><SecCallPathProfile i=\"0\" "
        "n=\"a\"><SecHeader><MetricTable>"
        "<Metric i=\"0\" n=\"T:Sum (I)\" v=\"final\" t=\"inclusive\" partner=\"1\"/>"
        "<Metric i=\"1\" n=\"T:Sum (E)\" v=\"final\" t=\"exclusive\" partner=\"0\"/>"
        "<Metric i=\"2\" n=\"T:Max (I)\" v=\"final\" t=\"inclusive\" partner=\"3\"/>"
        "<Metric i=\"3\" n=\"T:Max (E)\" v=\"final\" t=\"exclusive\" partner=\"2\"/>"
        "<Metric i=\"4\" n=\"T:Mean (I)\" v=\"final\" t=\"inclusive\" partner=\"5\"/>"
        "<Metric i=\"5\" n=\"T:Mean (E)\" v=\"final\" t=\"exclusive\" partner=\"4\"/>"
        "</MetricTable><FileTable><File i=\"1\" n=\"a.c\"/></FileTable><ProcedureTable>"
        "<Procedure i=\"2\" n=\"main\"/><Procedure i=\"3\" "
        "n=\"MPI_Barrier\"/></ProcedureTable></SecHeader>"
        "<SecCallPathProfileData><M n=\"0\" v=\"400\"/><M n=\"2\" v=\"100\"/><M n=\"4\" v=\"100\"/>"
        "<PF i=\"2\" n=\"2\" f=\"1\" l=\"1\"><M n=\"0\" v=\"400\"/><M n=\"1\" v=\"160\"/><M "
        "n=\"2\" v=\"100\"/>"
        "<S i=\"3\" l=\"7\"><M n=\"0\" v=\"160\"/><M n=\"1\" v=\"160\"/><M n=\"2\" v=\"100\"/><M "
        "n=\"3\" v=\"100\"/></S>"
        "<C i=\"4\" l=\"8\"><M n=\"0\" v=\"240\"/><PF i=\"5\" n=\"3\" l=\"0\"><M n=\"0\" "
        "v=\"240\"/><M n=\"1\" v=\"240\"/></PF></C>"
        "</PF></SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>");
    const char *summary = summary_of(path);
    assert_near(number(summary, "workers"), 4);
    assert_contains(finding(summary, 0),
                    "main at a.c:7 takes 100 T on the slowest worker and 40 T on average");
}

Test(summary, the_text_fits_a_log_and_shows_how_to_see_the_evidence)
{
    const char *text = printed("--view=summary %s", planted("run", late_rank));
    assert_contains(
        text, "compute           85.0% #################     load balance               85.0%\n");
    assert_contains(text, "\n 15%  Thread 20 (app) has too much work (saves up to 150 ms)\n      "
                          "edge at app.c:30 takes");
    assert_contains(text, "proftree --report=text --view=flat");
}

Test(summary, an_openmp_construct_keeps_its_place)
{
    assert_contains(summary_of("cube/team"),
                    "All of it is in !$omp implicit barrier @heat.c:36, called from");
}

Test(summary, kernels_on_timed_streams_are_told_and_hide_no_hot_spot)
{
    const char *summary = summary_of("cube/gpu");
    assert_kinds(summary, "gpu hotspot ");
    assert_contains(finding(summary, 0), "The GPU's costliest kernel, stencil, takes 6.00 s.");
    assert_contains(finding(summary, 1), "main takes 2.00 s.");
}

Test(summary, a_kernel_may_stand_straight_below_its_launch)
{
    assert_contains(summary_of("caliper/gpu"),
                    "The GPU's costliest kernel, stencil, takes 3.00 s.");
}

Test(summary, the_start_of_a_gpu_is_told_apart)
{
    const char *path = scratch_text(
        "run", "main;cudaMalloc;cuDevicePrimaryCtxRetain;ioctl 600\nmain;cudaMemcpy 400\n");
    assert_contains(summary_of(path), "Starting and ending the GPU take 600 samples.");
}

Test(summary, asking_whether_mpi_has_started_is_no_start_up)
{
    assert_near(
        part(summary_for("1/1 600 main;solve\n1/1 400 main;PMPI_Init" MPI "\n"), "start-up"), 0.4);
    assert_near(
        part(summary_for("1/1 600 main;solve\n1/1 400 main;PMPI_Initialized" MPI "\n"), "start-up"),
        0);
}

Test(summary, a_maximum_per_rank_shows_uneven_work)
{
    assert_contains(finding(summary_of("caliper/spot"), 0),
                    "takes 9.00 s on the slowest worker and 6.00 s on average");
}

Test(summary, ranks_without_recorded_mpi_are_not_called_balanced)
{
    const char *path = scratch_text("run.cali", "");
    shell("sed 's/mpi.function/loop/' %s/caliper/ranks/profile.cali >%s", FIXTURES, path);
    assert_contains(summary_of(path), "No MPI call was recorded");
    assert_contains(summary_of(path), "\"load_balance\": null");
    cr_assert_null(strstr(summary_of("caliper/ranks"), "No MPI call"));
}

Test(summary, a_difference_tells_what_came_and_what_went)
{
    const char *summary = summary_of("pprof/difference");
    assert_contains(finding(summary, 0), "main.relax takes away 5.00 kB.");
    assert_near(number(finding(summary, 0), "share"), 5.0 / 7);
    assert_contains(finding(summary, 1), "main.main adds 2.00 kB.");
    cr_assert_null(strstr(summary, "communication"));
    cr_assert_null(strstr(printed("--view=summary --report pprof/difference"), "\ncompute"));
}

Test(summary, a_programs_name_is_no_activity)
{
    assert_kinds(summary_for("1/1=fwrite 500 main;work\n"), "hotspot ");
    assert_kinds(summary_for("1/1=mpi_sendrecv 500 main;work\n"), "hotspot ");
    assert_kinds(summary_of(scratch_text("folded", "select;_start;main;work 500\n")), "hotspot ");
    assert_kinds(summary_for("1/1=main 500 work\n"), "recording hotspot ");
}

Test(summary, work_in_a_region_that_the_stack_lacks_is_not_the_runtimes)
{
    const char *const routines[] = {"__memmove_avx_unaligned_erms" LIBC, "__sin_fma@libm.so.6"};
    for (size_t i = 0; i < COUNT_OF(routines); i++) {
        const char *summary = summary_for(
            keep(format_text("1/1 500 GOMP_parallel" GOMP ";%s\n1/2 500 [unknown]" GOMP ";%s\n",
                             routines[i], routines[i])));
        assert_kinds(summary, "recording hotspot ");
        assert_contains(finding(summary, 0), "--call-graph dwarf");
    }
}

Test(summary, a_lock_in_a_region_that_the_stack_lacks_is_not_its_start)
{
    assert_contains(finding(summary_for("1/1 500 " MASTER "GOMP_critical_start" GOMP "\n"), 0),
                    "in GOMP_critical_start");
    assert_contains(finding(summary_for("1/1 500 " MASTER "gomp_team_start" GOMP "\n"), 0),
                    "in the OpenMP runtime, for the parallel region in main");
}

Test(summary, the_masters_callers_stand_for_its_teams)
{
    const char *summary = summary_for(
        "1/1 400 main;axpy:4;GOMP_parallel" GOMP "\n"
        "1/1 100 main;axpy:4;GOMP_parallel" GOMP ";axpy._omp_fn.0\n"
        "1/2 400 " FOLLOWER "gomp_barrier_wait" GOMP "\n1/2 100 " FOLLOWER "axpy._omp_fn.0\n"
        "1/3 400 " FOLLOWER "gomp_barrier_wait" GOMP "\n1/3 100 " FOLLOWER "axpy._omp_fn.0\n");
    assert_contains(
        finding(summary, 0),
        "\"kind\": \"threading\", \"name\": \"axpy\", \"file\": \"app.c\", \"line\": 4");
    assert_contains(finding(summary, 0), "Thread 1 (app) spends 400 ms in the OpenMP runtime, for "
                                         "the parallel region in axpy at app.c:4");
}

Test(summary, a_stripped_fortran_runtime_that_formats_numbers_is_writing)
{
    const char *summary =
        summary_for("1/1 500 main;work\n1/1 500 main;save:12;[unknown]@libgfortran.so.5;"
                    "snprintf" LIBC ";__printf_fp_l" LIBC "\n");
    assert_kinds(summary, "io hotspot ");
    assert_contains(finding(summary, 0), "called from save at app.c:12");
    assert_kinds(summary_for("1/1 500 main;label;snprintf" LIBC "\n"), "hotspot ");
}

Test(summary, a_dispatcher_is_named_and_not_one_of_its_even_workers)
{
    const char *summary = summary_for("10/10 600 main;dispatch;MPI_Recv" MPI "\n"
                                      "20/20 600 main;job\n30/30 600 main;job\n");
    assert_kinds(summary, "imbalance hotspot ");
    assert_contains(finding(summary, 0), "job takes up to 600 ms on the other workers and 400 ms "
                                         "on average, but thread 10 (app) has next to no work.");
    assert_contains(finding(summary, 0), "\"worker\": \"thread 10 (app)\"");
}

Test(summary, what_one_rank_does_alone_is_not_averaged)
{
    const char *summary =
        summary_for("10/10 600 main;advance\n10/10 400 main;save;fprintf" LIBC "\n"
                    "20/20 600 main;advance\n20/20 400 main;MPI_Barrier" MPI "\n");
    assert_kinds(summary, "io hotspot ");
    assert_contains(finding(summary, 0),
                    "writing take 400 ms on thread 10 (app). All of it is in fprintf, called from "
                    "save. The others wait for it in MPI_Barrier");
    assert_near(number(finding(summary, 0), "share"), 0.4);
}

Test(summary, the_slowest_stage_of_a_pipeline_is_told_among_many_threads)
{
    const char *lines = "1/1 30 main;decode\n1/2 500 start_thread" LIBC ";filter\n";
    for (int thread = 3; thread < 30; thread++)
        lines = keep(
            format_text("%s1/%d=sink 10 start_thread" LIBC ";send_%d\n", lines, thread, thread));
    const char *summary = summary_for(lines);
    assert_kinds(summary, "hotspot hotspot ");
    assert_contains(finding(summary, 0), "filter takes 500 ms on thread 2 (app).");
    assert_near(number(finding(summary, 0), "share"), 1);
}

Test(summary, a_pipeline_in_each_process_is_no_team)
{
    assert_kinds(summary_for("10/10 400 main;decode\n10/11 900 start_thread" LIBC ";filter\n"
                             "20/20 400 main;decode\n20/21 900 start_thread" LIBC ";filter\n"),
                 "hotspot hotspot ");
}

Test(summary, undoing_one_workers_regression_saves_all_of_it_and_not_the_mean)
{
    const char *before = "1/1 600 " MASTER "row\n1/2 600 " FOLLOWER "row\n";
    const char *slower = "1/1 600 " MASTER "row\n1/2 1400 " FOLLOWER "row\n";
    const char *first = finding(compared(slower, before), 0);
    assert_contains(first, "The cost of row");
    assert_near(number(first, "saving"), 800e6);
}

Test(summary, a_users_procedure_that_is_named_like_mpi_init_is_no_start_up)
{
    const char *summary = summary_for("1/1 600 main;mpi_init_grid\n1/1 400 main;solve\n");
    assert_kinds(summary, "hotspot hotspot ");
    assert_contains(finding(summary, 0), "mpi_init_grid is a hot spot");
}

Test(summary, a_core_that_the_recorder_itself_took_is_no_finding)
{
    assert_kinds(summary_of("recording/by-others"), "cores hotspot ");
    assert_kinds(summary_of("recording/by-recorder"), "hotspot ");
}

Test(summary, lost_samples_and_a_short_sleep_without_a_stack_are_no_findings)
{
    const char *summary = summary_of("recording/lossy");
    assert_kinds(summary, "hotspot ");
    assert_contains(summary, "solve is a hot spot");
}

Test(summary, the_same_work_in_another_balance_is_a_change)
{
    const char *even = "1/1 600 " MASTER "row\n1/2 600 " FOLLOWER "row\n";
    const char *uneven = "1/1 300 " MASTER "row\n1/2 900 " FOLLOWER "row\n";
    const char *summary = compared(uneven, even);
    assert_kinds(summary, "regression imbalance hotspot ");
    assert_contains(finding(summary, 0), "The run takes 900 ms, against 600 ms in the baseline. "
                                         "Most of the difference is waiting for a late worker");
    assert_kinds(compared(even, uneven), "improvement hotspot ");
    assert_kinds(compared(uneven, uneven), "imbalance hotspot ");
}

Test(summary, a_librarys_inner_names_are_not_shown)
{
    assert_contains(summary_for("1/1 500 main;add;__GI___pthread_mutex_unlock_usercnt" LIBC "\n"),
                    "in pthread_mutex_unlock, called from add");
    assert_contains(summary_for("1/1 500 main;.omp_outlined._debug__:7\n"),
                    "A parallel region of app.c takes");
    assert_contains(
        compared("1/1 500 main;halo;PMPI_Wait" MPI "\n", "1/1 100 main;halo;PMPI_Wait" MPI "\n"),
        "The cost of MPI_Wait in halo is");
}

Test(summary, the_users_procedure_may_be_named_like_a_librarys)
{
    assert_kinds(summary_for("1/1 300 main:1;MPI_pack_halo:5\n1/1 300 main:2;IO_filter:6\n"
                             "1/1 300 main:3;core::solve:7\n1/1 30 main:4\n"),
                 "hotspot hotspot hotspot ");
    assert_kinds(summary_for("1/1 300 main:1;MPI_Send\n1/1 30 main:4\n"), "communication hotspot ");
}

/* Two threads take `first` ms, and from `then` on two more take 300 ms. */
static const char *summary_of_waves(int first, int then)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (int now = 0; now < then + 300; now++)
        for (int thread = 2; thread < 6; thread++)
            if (thread < 4 ? now < first : now >= then)
                fprintf(out,
                        "app 1/%d 1.%03d000: 1000000 cpu-clock:\n\t1 tile (app)\n\t2 start_thread "
                        "(libc.so.6)\n\n",
                        thread, now);
    return summary_of(scratch_text("run", keep(text_stream_close(&text))));
}

Test(summary, threads_that_never_meet_are_not_uneven)
{
    assert_kinds(summary_of_waves(50, 49), "hotspot ");
    assert_kinds(summary_of_waves(50, 0), "imbalance hotspot ");
}

Test(summary, even_totals_do_not_vouch_for_each_step)
{
    assert_contains(summary_for("10/10 600 main;relax\n10/10 400 main;MPI_Barrier" MPI "\n"
                                "20/20 600 main;relax\n20/20 400 main;MPI_Barrier" MPI "\n"),
                    "may be imbalance within single iterations");
}

Test(summary, the_evidence_shows_the_procedure_that_is_named)
{
    const char *hidden = summary_of(keep(format_text("--hide=edge %s", planted("run", late_rank))));
    assert_contains(finding(hidden, 0), "--sort=exclusive");
    assert_contains(finding(summary_for("1/1 500 main;axpy:4;[unknown]" GOMP "\n"), 0),
                    "--group-by=owner");
}

Test(summary, the_runtime_of_go_is_not_the_users_code)
{
    const char *summary =
        summary_of(scratch_text("run", "main.main;main.norm;runtime.asyncPreempt "
                                       "600\nruntime.gcBgMarkWorker;runtime.scanobject 400\n"));
    assert_contains(finding(summary, 0), "All of it is in garbage collection.");
    assert_contains(finding(summary, 1), "\"name\": \"main.norm\"");
}

Test(summary, a_procedure_that_is_called_rank_keeps_its_spelling)
{
    assert_contains(finding(summary_for("1/1 500 main;rank\n"), 0), "rank takes 500 ms");
}

static const char *summary_of_cachegrind(const char *events, const char *counts)
{
    return summary_of(scratch_text(
        "cachegrind.out",
        keep(format_text("cmd: ./app\nevents: %s\nfl=app.c\nfn=walk\n7 %s\nsummary: %s\n", events,
                         counts, counts))));
}

Test(summary, a_hot_spot_tells_its_misses_only_where_they_were_counted)
{
    assert_contains(summary_of_cachegrind("Ir Dr DLmr Dw DLmw", "9000 1500 80 500 20"),
                    "one in 20 of its accesses to memory misses the last cache");
    assert_contains(summary_of_cachegrind("Ir Dr DLmr Dw DLmw", "9000 1500 1 500 0"), "seldom");
    assert_contains(summary_of_cachegrind("Ir DLmr", "9000 100"), "one in 90 of its instructions");
    assert_silent_on(summary_of_cachegrind("Ir Dr", "9000 1500"), "last cache");
}

Test(summary, a_hang_groups_the_ranks_by_where_they_stand_and_the_odd_one_comes_first)
{
    const char *first = finding(summary_of("recording/hung"), 0);
    assert_contains(first, "\"kind\": \"hang\"");
    assert_contains(first, "No rank has moved for 12.0 s. Rank 1 is in MPI_Recv");
    assert_contains(first, "anks 0, 2 and 3 are in MPI_Barrier");
    assert_silent_on(summary_of("--time=0:2 recording/hung"), "\"hang\"");
    assert_silent_on(summary_of("recording/ranks"), "\"hang\"");
}

Test(summary, a_callback_is_never_to_be_inlined)
{
    const char *summary = summary_of(scratch_text(
        "out",
        "events: Ir\nob=/home/app\nfl=a.c\nfn=main\n1 "
        "9000000\ncob=/lib/libc.so.6\ncfi=qsort.c\ncfn=qsort\n"
        "calls=1 1\n2 13000000\nob=/lib/libc.so.6\nfl=qsort.c\nfn=qsort\n1 1000000\ncob=/home/app\n"
        "cfi=a.c\ncfn=compare\ncalls=3000000 5\n1 12000000\nob=/home/app\nfl=a.c\nfn=compare\n5 "
        "12000000\n"));
    assert_contains(summary, "compare is a hot spot");
    assert_silent_on(summary, "\"calls\"");
}

/* Its parallel loops have 19 s of user time, in a run of 37 s. */
Test(summary, the_forecast_of_one_dvm_processor_divides_its_parallel_loops)
{
    assert_contains(
        summary_of("dvm-trace/intervals"),
        "\"forecast\": [{\"workers\": 2, \"length\": 27.5}, {\"workers\": 4, \"length\": 22.75}");
}

Test(summary, a_small_negative_cost_hides_no_hot_spot)
{
    const char *path =
        scratch_text("difference", "cmd: app\nevents: Ir\nfl=a.c\nfn=a\n1 8500\nfn=b\n2 -900\n"
                                   "fn=c\n3 700\nsummary: 8300\n");
    assert_kinds(summary_of(path), "hotspot hotspot ");
}
