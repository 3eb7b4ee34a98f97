#include "tests/support/ask.h"
#include "tests/support/dice.h"
#include "tests/support/schedule.h"
#include "tests/support/shell.h"
#include "tests/support/summaries.h"

#include <stdio.h>
#include <string.h>

/* refine grows from 0.1 s to 3.9 s in each step, beside 1 s of advance. */
Test(time_findings, an_imbalance_that_grows_is_told)
{
    const char *summary = summary_of(schedule_steps((struct steps){40, .growth = 0.1}));
    assert_contains(summary, "The work grows steadily, to 1.7 times as much");
}

Test(time_findings, an_imbalance_that_stays_or_shrinks_does_not_grow)
{
    for (int count = 1; count <= 24; count++) {
        for (int start = 0; start <= 2; start++) {
            const char *summary = summary_of(
                schedule_steps((struct steps){count, .extra = 2, .start = 0.7 * start * count}));
            assert_contains(summary, "\"name\": \"refine\"");
            assert_silent_on(summary, "grows");
        }
    }
    assert_silent_on(summary_of(schedule_steps((struct steps){20, 2, .growth = -0.1})), "grows");
}

Test(time_findings, workers_that_finish_one_phase_in_turn_are_no_growth)
{
    struct schedule schedule;
    schedule_open(&schedule);
    for (int rank = 0; rank < 8; rank++) {
        schedule_add(&schedule, rank, "solve", 0, 3 + rank);
        schedule_add(&schedule, rank, "MPI_Barrier", 3 + rank, 10);
    }
    const char *summary = summary_of(schedule_close(&schedule, 8, 10.01));
    assert_contains(summary, "\"imbalance\"");
    assert_silent_on(summary, "grows");
}

Test(time_findings, the_noise_of_samples_is_no_growth_and_no_serial_end)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        struct text_stream text;
        FILE *out = text_stream_open(&text);
        for (int tick = 0; tick < 40 + 5 * trial; tick++)
            for (int rank = 1; rank <= 3; rank++)
                fprintf(
                    out,
                    "app %d/%d %d.000000: 1000000000 cpu-clock:\n\t1 %s (app)\n\t2 main (app)\n\n",
                    rank, rank, 100 + tick,
                    roll(&seed, 10) < (rank == 2 ? 9 : 4) ? "solve" : "MPI_Wait");
        const char *summary = summary_of(scratch_text("run.perf", keep(text_stream_close(&text))));
        assert_silent_on(summary, "grows");
        assert_silent_on(summary, "\"kind\": \"serial\"");
    }
}

Test(time_findings, a_serial_start_is_told_with_its_time)
{
    const char *summary = summary_of(schedule_steps((struct steps){7, .start = 2, .end = 1}));
    assert_kinds(summary, "serial hotspot ");
    assert_contains(summary, "read_mesh takes 2.00 s on process 0 thread 0 alone.");
    assert_contains(summary, "The work runs from about 0 s to 2 s.");
    assert_near(part(summary, "serial"), 0.225);
}

Test(time_findings, the_tail_of_an_uneven_loop_is_no_serial_end)
{
    struct schedule schedule;
    schedule_open(&schedule);
    schedule_add(&schedule, 0, "row", 0, 5);
    schedule_add(&schedule, 0, "MPI_Barrier", 5, 10);
    schedule_add(&schedule, 1, "row", 0, 10);
    const char *summary = summary_of(schedule_close(&schedule, 2, 10.01));
    assert_contains(summary, "\"imbalance\"");
    assert_silent_on(summary, "\"kind\": \"serial\"");
}

Test(time_findings, an_empty_range_is_not_blamed_on_the_recording)
{
    const char *path = schedule_steps((struct steps){3, .extra = 1});
    assert_contains(printed("--view=summary --time=50: %s", path),
                    "Nothing was recorded in this range of time.\n");
}

Test(time_findings, a_short_start_or_one_outside_the_range_is_not_told)
{
    assert_silent_on(summary_of(schedule_steps((struct steps){96, .start = 4})),
                     "\"kind\": \"serial\"");
    const char *path = schedule_steps((struct steps){8, .start = 2});
    assert_silent_on(summary_of(keep(format_text("--time=2: %s", path))), "\"kind\": \"serial\"");
}

/* The totals are even, so only the times show it. Sharing 2 s among two saves 1 s of 10. */
Test(time_findings, a_serial_start_and_end_on_different_workers_stand_alone)
{
    struct schedule schedule;
    schedule_open(&schedule);
    schedule_add(&schedule, 0, "read_mesh", 0, 2);
    schedule_add(&schedule, 1, "MPI_Wait", 0, 2);
    schedule_add(&schedule, 0, "MPI_Wait", 8, 10);
    schedule_add(&schedule, 1, "write_result", 8, 10);
    const char *summary = summary_of(schedule_close(&schedule, 2, 10));
    assert_contains(summary, "{\"kind\": \"serial\", \"name\": \"read_mesh\", \"file\": null, "
                             "\"line\": null, \"worker\": \"process 0 thread 0\", \"share\": 0.1,");
    assert_contains(summary, "{\"kind\": \"serial\", \"name\": \"write_result\"");
}

/* Two streams overlap, and together cover from 6 s to `until`. */
static const char *gpu_run(double until)
{
    struct schedule schedule;
    schedule_open(&schedule);
    schedule_add(&schedule, 0, "load_batch", 0, 4.5);
    schedule_add(&schedule, 0, "augment", 4.5, 6);
    schedule_add(&schedule, 0, "cudaDeviceSynchronize", 6, until);
    schedule_add_kernel(&schedule, 1, 6, 7.5);
    schedule_add_kernel(&schedule, 2, 7, until);
    return schedule_close(&schedule, 1, fmax(10, until));
}

Test(time_findings, an_idle_gpu_is_told_with_what_the_cpu_does_meanwhile)
{
    const char *summary = summary_of(gpu_run(8.5));
    assert_contains(summary, "{\"kind\": \"gpu\", \"name\": \"load_batch\"");
    assert_contains(
        summary,
        "The GPU is idle for 7.50 s. Meanwhile the CPU spends 4.50 s in load_batch and 1.50 s in ");
}

Test(time_findings, a_kernel_without_a_launch_is_named_and_a_copy_is_no_kernel)
{
    const char *path = scratch_text(
        "gpu.json",
        "[{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"gemm\",\"pid\":0,\"ts\":0,\"dur\":4000},"
        "{\"ph\":\"X\",\"cat\":\"gpu_memcpy\",\"name\":\"Memcpy HtoD\",\"pid\":0,\"ts\":4000,"
        "\"dur\":6000,\"args\":{\"correlation\":1}}]");
    assert_contains(summary_of(path), "The kernel gemm takes 4.00 ms.");
}

Test(time_findings, a_busy_gpu_or_one_whose_streams_are_left_out_is_not_idle)
{
    const char *path = gpu_run(13);
    assert_silent_on(summary_of(path), "is idle");
    assert_silent_on(summary_of(keep(format_text("--thread=0-1 %s", path))), "is idle");
    assert_contains(summary_of(keep(format_text("--time=:8 %s", path))), "is idle for 6.00 s");
}

Test(time_findings, a_kernel_whose_name_resembles_a_copy_is_a_kernel)
{
    const char *path = scratch_text(
        "gpu.json",
        "[{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"count_itemsets\",\"pid\":0,\"ts\":0,"
        "\"dur\":4000,\"args\":{\"correlation\":1}},"
        "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"CopyAndScale\",\"pid\":0,\"ts\":4000,"
        "\"dur\":6000}]");
    assert_contains(summary_of(path), "The kernel count_itemsets takes 4.00 ms.");
    assert_contains(summary_of(path), "The kernel CopyAndScale takes 6.00 ms.");
}

/* Process 0 sleeps for 2 s and then has no events for 3 s, while process 1 waits. */
Test(time_findings, waiting_is_blamed_on_a_sleep_and_not_on_a_longer_gap)
{
    const char *path = scratch_text(
        "gap.json",
        "[{\"ph\":\"X\",\"name\":\"solve\",\"pid\":0,\"ts\":0,\"dur\":5e6},"
        "{\"ph\":\"X\",\"name\":\"rest\",\"pid\":0,\"ts\":5e6,\"dur\":2e6},"
        "{\"ph\":\"X\",\"name\":\"nanosleep\",\"pid\":0,\"ts\":5e6,\"dur\":1999999},"
        "{\"ph\":\"X\",\"name\":\"MPI_Barrier\",\"pid\":0,\"ts\":10e6,\"dur\":1},"
        "{\"ph\":\"X\",\"name\":\"solve\",\"pid\":1,\"ts\":0,\"dur\":5e6},"
        "{\"ph\":\"X\",\"name\":\"MPI_Barrier\",\"pid\":1,\"ts\":5e6,\"dur\":5000001}]");
    assert_contains(finding(summary_of(path), 0),
                    "nanosleep, called from rest. The others wait for it in MPI_Barrier.");
}

/* Only the run has this metric; the loaded profile does not. */
Test(time_findings, the_trace_of_a_single_thread_can_be_summed_up)
{
    shell("cd '%s/hpctoolkit-xml/traced' && cp experiment.xml *-000002-000-* '%s'", FIXTURES,
          scratch_folder());
    const char *summary =
        summary_of(keep(format_text("'--metric=trace time' %s", scratch_folder())));
    assert_contains(summary, "\"metric\": \"trace time\"");
    assert_near(number(summary, "workers"), 1);
}
