/* --repeats: the mean run, and the noise that its repetitions show. */
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/shell.h"

#include <string.h>

static void write_run(const char *name, int solve, int setup)
{
    scratch_text(name, keep(format_text("main;solve %d000\nmain;setup %d000\n", solve, setup)));
}

/* The output is standard error. */
static struct outcome judged(const char *arguments)
{
    return shell("cd %s && %s --repeats --fail-above=5 %s 2>&1 >/dev/null", scratch_folder(),
                 PROGRAM, arguments);
}

Test(repeats, values_are_means_and_a_missing_row_counts_as_zero)
{
    scratch_text("a", "main;solve 10\nmain;rare 6\n");
    scratch_text("b", "main;other 3\nmain;solve 20\n");
    scratch_text("c", "main;solve 60\n");
    set_working_folder(scratch_folder());
    const struct answer *mean = ask("--repeats a b c");
    cr_assert_eq(mean->threads, 1);
    cr_assert_eq(mean->metrics.count, 1);
    assert_near(total(mean, "samples"), 33);
    assert_near(inclusive(mean, "main > solve", "samples"), 30);
    assert_near(inclusive(mean, "main > rare", "samples"), 2);
    assert_near(exclusive(ask("--repeats --hide=rare a b c"), "main", "samples"), 2);
}

Test(repeats, threads_are_matched_whatever_their_numbers)
{
    const char *runs = keep(format_text("%s %s", planted("a", "7/7 10 main;f\n7/8 20 main;g\n"),
                                        planted("b", "40/40 30 main;f\n40/45 60 main;g\n")));
    cr_assert_eq(ask("--repeats %s", runs)->threads, 2);
    assert_near(total(ask("--repeats --thread=0 %s", runs), "cpu-clock"), 20e6);
    assert_near(total(ask("--repeats --thread=1 %s", runs), "cpu-clock"), 40e6);
}

Test(repeats, lines_hold_all_the_cost_when_one_repetition_has_none)
{
    const char *body = "events: Ir\nfl=a.c\nfn=main\n";
    scratch_text("a", keep(format_text("%s3 10\n4 30\n", body)));
    scratch_text("b", keep(format_text("%s0 20\n", body)));
    set_working_folder(scratch_folder());
    double sum = 0;
    const struct answer *lines = ask("--repeats --view=flat --group-by=line a b");
    array_each (row, &lines->rows)
        sum += row->values[2];
    assert_near(sum, 30);
}

Test(repeats, the_elapsed_time_is_the_mean)
{
    planted_in_time("short", "7/7 1000 main;f\n");
    planted_in_time("long", "7/7 3000 main;f\n");
    planted_in_time("longer", "7/7 3200 main;f\n");
    set_working_folder(scratch_folder());
    struct outcome outcome = judged("--baseline=short long longer long longer");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "999.0 ms to 3.099 s     Elapsed time");
}

static void check_same_rows(const struct answer *once, const struct answer *mean, const char *what)
{
    /* A mean has no trace, and so lacks its metric and the rows that only the trace has. */
    bool is_traced = mean->metrics.count < once->metrics.count;
    array_each (row, &once->rows)
        array_each (metric, &mean->metrics) {
            if (is_traced && !row_at(mean, row->path))
                continue;
            double wanted[] = {inclusive(once, row->path, metric->name),
                               exclusive(once, row->path, metric->name), calls(once, row->path)};
            double got[] = {inclusive(mean, row->path, metric->name),
                            exclusive(mean, row->path, metric->name), calls(mean, row->path)};
            for (size_t at = 0; at < COUNT_OF(got); at++)
                cr_assert(isnan(wanted[at]) ? isnan(got[at])
                                            : fabs(got[at] - wanted[at]) <= 1e-9 * fabs(wanted[at]),
                          "%s: %s of %s is %g, not %g", what, metric->name, row->path, got[at],
                          wanted[at]);
        }
}

Test(repeats, the_mean_of_a_fixture_with_itself_is_that_fixture)
{
    const char *const views[] = {"--view=tree", "--view=callers", "--view=flat --group-by=line",
                                 "--view=flat --thread=0", "--view=flat --hide=^main$"};
    const path_list *cases = fixture_cases();
    array_each (arguments, cases)
        for (size_t at = 0; at < COUNT_OF(views); at++) {
            const char *folder = fixture_folder(*arguments);
            const struct answer *mean = ask("%s --repeats %s %s", views[at], *arguments, folder);
            check_same_rows(ask("%s %s", views[at], *arguments), mean, *arguments);
        }
}

Test(repeats, the_noise_is_the_variation_among_the_repetitions)
{
    write_run("a", 90, 10);
    write_run("b", 110, 10);
    write_run("c", 130, 10);
    write_run("d", 131, 10);
    struct outcome outcome = judged("--baseline=b --baseline=b --baseline=b c d c");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "3 of this run and 3 of the baseline");
    const char *scattered = "--baseline=a --baseline=b --baseline=c c d c";
    cr_assert_eq(judged(scattered).status, 0);
    cr_assert_eq(judged("--baseline=a --baseline=b --baseline=c d").status, 0);
    set_working_folder(scratch_folder());
    assert_contains(printed("--report --repeats %s", scattered), "solve [noise]");
    assert_contains(printed("--report --repeats --hide=solve %s", scattered), "main [noise]");
    assert_contains(printed("--report --repeats --derive=twice=2*$1 --metric=twice %s", scattered),
                    "solve [noise]");
}

Test(repeats, each_row_has_a_spread_of_its_own)
{
    write_run("a", 90, 10);
    write_run("b", 130, 10);
    write_run("c", 90, 13);
    write_run("d", 150, 13);
    const char *runs = "--baseline=a --baseline=b c d";
    cr_assert_eq(judged(runs).status, 0);
    struct outcome outcome = judged(keep(format_text("--view=flat --focus=. %s", runs)));
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.output, "setup");
    cr_assert_null(strstr(outcome.output, "solve"));
}

Test(repeats, runs_that_differ_in_kind_are_refused)
{
    write_run("folded", 1, 1);
    planted("perf", "7/7 10 main;f\n");
    set_working_folder(scratch_folder());
    assert_contains(refusal("--repeats folded perf"), "not repetitions of one run");
    assert_contains(refusal("--repeats --series folded folded"), "give one");
}
