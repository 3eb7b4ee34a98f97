/* --fail-above, and the noise that it and every comparison allow for. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#include <stdio.h>

static void write_run(const char *name, int solve, int setup)
{
    scratch_text(name, keep(format_text("main;solve %d\nmain;setup %d\n", solve, setup)));
}

/* The output is standard error. */
static struct outcome judged(const char *arguments)
{
    return shell("cd %s && %s %s 2>&1 >/dev/null", scratch_folder(), PROGRAM, arguments);
}

Test(gate, growth_over_the_limit_is_status_3_with_the_rows_to_blame)
{
    write_run("old", 90000, 10000);
    write_run("new", 90000, 20000);
    struct outcome outcome = judged("--fail-above=5% --baseline=old new");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "samples grew by more than 5%");
    assert_contains(outcome.output, "setup\n");
    cr_assert_null(strstr(outcome.output, "solve"));
    cr_assert_eq(judged("--fail-above=10 --baseline=old new").status, 0);
    cr_assert_eq(judged("--fail-above=0 --baseline=new old").status, 0);
}

Test(gate, a_row_in_focus_is_judged_against_itself)
{
    write_run("old", 90000, 10000);
    write_run("new", 80000, 20000);
    cr_assert_eq(judged("--fail-above=50 --view=flat --baseline=old new").status, 0);
    cr_assert_eq(judged("--fail-above=50 --view=flat --focus=setup --baseline=old new").status, 3);
    assert_contains(judged("--fail-above=50 --view=flat --focus=typo --baseline=old new").output,
                    "--focus keeps no row");
}

Test(gate, a_total_that_is_unknown_does_not_pass)
{
    const char *runs =
        "--metric=max_time --baseline=" FIXTURES "/cube/ranks " FIXTURES "/cube/packed";
    struct outcome outcome = judged(keep(format_text("--fail-above=5 %s", runs)));
    cr_assert_eq(outcome.status, 2);
    assert_contains(outcome.output, "cannot judge max_time");
    cr_assert_eq(
        judged(keep(format_text("--fail-above=5 --view=flat --focus=relax %s", runs))).status, 0);
}

/* Three deviations of the difference are 3 * sqrt(400 + 480) = 89, and 3 * sqrt(400 + 500) = 90. */
Test(gate, a_change_within_the_samples_noise_is_marked_and_passes)
{
    write_run("old", 300, 100);
    write_run("near", 380, 100);
    write_run("far", 400, 100);
    cr_assert_eq(judged("--fail-above=1 --baseline=old near").status, 0);
    cr_assert_eq(judged("--fail-above=1 --baseline=old far").status, 3);
    set_working_folder(scratch_folder());
    assert_contains(printed("--report --baseline=old near"), "main [noise]");
    assert_contains(printed("--report --baseline=old near"), "--repeats");
    assert_contains(printed("--report=json --baseline=old near"), "\"within_noise\": true");
    cr_assert_null(strstr(printed("--report --baseline=old far"), "noise"));
}

Test(gate, a_history_takes_its_noise_from_the_earlier_runs)
{
    write_run("a", 100000, 0);
    write_run("b", 120000, 0);
    write_run("c", 90000, 0);
    write_run("last", 115000, 0);
    cr_assert_eq(judged("--fail-above=5 --series a a a a last").status, 3);
    cr_assert_eq(judged("--fail-above=5 --series a b c b c last").status, 0);
    cr_assert_eq(judged("--fail-above=5 --series a a last last last").status, 3);
}

Test(gate, it_needs_an_earlier_run_and_a_percentage)
{
    write_run("old", 300, 100);
    cr_assert_eq(judged("--fail-above=5 old").status, 2);
    cr_assert_eq(judged("--fail-above=much --baseline=old old").status, 2);
    cr_assert_eq(judged("--fail-above=5 --series=strong --sizes=1,2 old old").status, 2);
    cr_assert_eq(judged("--fail-above=5 --baseline=missing old").status, 1);
}

/* A trace in which two threads start together and work for so many milliseconds. */
static void write_trace(const char *name, int first, int second)
{
    const char *slice = "{\"ph\":\"X\",\"name\":\"work\",\"pid\":1,\"ts\":0";
    scratch_text(name, keep(format_text("[%s,\"tid\":1,\"dur\":%d000},%s,\"tid\":2,\"dur\":%d000}]",
                                        slice, first, slice, second)));
}

Test(gate, a_longer_run_fails_although_its_total_is_the_same)
{
    write_trace("even", 1000, 1000);
    write_trace("skewed", 1800, 200);
    struct outcome outcome = judged("--fail-above=5 --baseline=even skewed");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "1.000 s to 1.800 s     Longest worker");
    assert_contains(outcome.output, "--repeats");
    cr_assert_null(strstr(outcome.output, "Total"));
    cr_assert_eq(judged("--fail-above=5 --baseline=skewed even").status, 0);
}

Test(gate, different_numbers_of_ranks_are_judged_by_the_longest)
{
    write_run("three/a.folded", 10000, 0);
    write_run("three/b.folded", 10000, 0);
    write_run("three/c.folded", 10000, 0);
    write_run("slower/a.folded", 13000, 0);
    write_run("slower/b.folded", 13000, 0);
    struct outcome outcome = judged("--fail-above=5 --baseline=three slower");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "workers went from 3 to 2");
    cr_assert_eq(judged("--fail-above=5 --baseline=slower three").status, 0);
}

/* One thread's samples of a millisecond, the first `busy` of them in the program and the others in
 * a barrier, with one sample in every `step` milliseconds. */
static void write_timed(const char *name, int busy, int waiting, int step)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int at = 0; at < busy + waiting; at++)
        fprintf(out, "app 7/7 %.6f: 1000000 cpu-clock:\n\t1 %s\n\t2 main (/home/app)\n\n",
                1 + at * step / 1000.0,
                at < busy ? "work (/home/app)" : "GOMP_barrier (/usr/lib/libgomp.so.1)");
    fclose(out);
    scratch_text(name, keep(text));
}

Test(gate, the_wall_clock_counts_beside_the_cpu_time)
{
    write_timed("busy", 1000, 0, 1);
    write_timed("half", 1000, 0, 2);
    struct outcome outcome = judged("--fail-above=5 --baseline=busy half");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "Elapsed time");

    /* Both lacked a core for most of the time, so the machine's load may be all that differs. */
    write_timed("fifth", 1000, 0, 5);
    write_timed("seventh", 1000, 0, 7);
    cr_assert_eq(judged("--fail-above=0 --baseline=fifth seventh").status, 0);
}

Test(gate, a_faster_run_may_spin_more_but_not_work_more)
{
    write_timed("half", 1000, 0, 2);
    write_timed("spins", 1000, 400, 1);
    write_timed("works", 1400, 0, 1);
    cr_assert_eq(judged("--fail-above=5 --baseline=half spins").status, 0);
    cr_assert_eq(judged("--fail-above=5 --baseline=half works").status, 3);
}

Test(gate, a_run_that_is_cut_short_does_not_pass)
{
    write_trace("whole", 1000, 1000);
    cr_assert_eq(shell("cd %s && head -c 80 whole >cut", scratch_folder()).status, 0);
    struct outcome outcome = judged("--fail-above=5 --baseline=whole cut");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "an incomplete run cannot pass");
    cr_assert_eq(judged("--fail-above=5 --series=history whole whole cut").status, 3);
    cr_assert_eq(judged("--fail-above=5 --repeats --baseline=whole whole cut").status, 3);
}

Test(gate, the_recording_of_a_killed_job_does_not_pass)
{
    struct outcome outcome =
        judged("--fail-above=1000000 --baseline=" FIXTURES "/recording/ranks " FIXTURES
               "/recording/version-1-killed-ranks");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "an incomplete run cannot pass");
}

Test(gate, a_history_is_not_judged_by_its_first_run_alone)
{
    write_run("slow", 112000, 0);
    write_run("a", 100000, 0);
    write_run("b", 101000, 0);
    write_run("last", 115000, 0);
    cr_assert_eq(judged("--fail-above=5 --series slow a b a b a b a b last").status, 3);
}
