/* --fail-above, and the noise that it and every comparison allow for. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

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
