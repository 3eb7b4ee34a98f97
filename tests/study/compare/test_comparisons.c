/* What a comparison keeps, pairs and refuses. */
#include "classify/events.h"
#include "tests/support/ask.h"

static const char *with_unchanged(const char *name, const char *more)
{
    const char *text = more;
    for (int i = 0; i < 100; i++)
        text = keep(format_text("%smain;same%d 50\n", text, i));
    return scratch_text(name, text);
}

Test(comparisons, a_short_report_keeps_what_is_gone)
{
    const char *old = with_unchanged("old", "main;gone 20\n");
    const char *new = with_unchanged("new", "");
    assert_contains(printed("--baseline=%s %s", old, new), "gone [gone]\n");
    const struct answer *path = ask("--hot-path --baseline=%s %s", old, new);
    cr_assert_eq(path->rows.count, 2);
    assert_near(inclusive(path, "main > gone", "samples change"), -20);
}

Test(comparisons, changes_that_cancel_are_still_found)
{
    const char *old = with_unchanged("old", "main;outer;inner;a 100\nmain;outer;inner;b 300\n");
    const char *new = with_unchanged("new", "main;outer;inner;a 300\nmain;outer;inner;b 100\n");
    assert_contains(printed("--baseline=%s %s", old, new), "  a\n");
    const char *fitted = printed("--width=100 --baseline=%s %s", old, new);
    assert_contains(fitted, " inner\n");
    assert_contains(fitted, " b\n");
    cr_assert_null(strstr(fitted, "same"), "%s", fitted);
}

static const char *perf_text(const char *program, const char *period, const char *leaf)
{
    return scratch_text(
        keep(format_text("%s%s.perf", program, period)),
        keep(format_text(
            "%s 1 1.0: %s cpu-clock:\n\t10 %s+0x1 (/opt/%s)\n\t20 main+0x1 (/opt/%s)\n\n", program,
            period, leaf, program, program)));
}

Test(comparisons, a_renamed_program_is_the_same_program)
{
    const char *both = keep(format_text("--baseline=%s %s", perf_text("app", "900", "work"),
                                        perf_text("app_v2", "100", "work")));
    assert_near(inclusive(ask("%s", both), "app_v2 > main > work", "cpu-clock change"), -800);
    const struct answer *modules = ask("--group-by=module %s", both);
    assert_near(exclusive(modules, "/opt/app_v2", "cpu-clock change"), -800);
    cr_assert_null(row_at(modules, "/opt/app"));

    const struct answer *folded =
        ask("--view=flat --baseline=%s %s", scratch_text("old", "app;main;work 9\n"),
            scratch_text("new", "tuned;main;work 4\n"));
    assert_near(inclusive(folded, "tuned", "samples change"), -5);
    cr_assert_null(row_at(folded, "app"));
}

Test(comparisons, different_roots_stay_different)
{
    const struct answer *answer = ask("--baseline=%s %s", scratch_text("old", "reader;parse 9\n"),
                                      scratch_text("new", "writer;flush 4\n"));
    assert_near(inclusive(answer, "reader", "samples change"), -9);
    assert_near(inclusive(answer, "writer", "samples change"), 4);
}

Test(comparisons, a_time_is_not_compared_with_samples)
{
    assert_contains(
        refusal("--baseline=%s %s", perf_text("app", "", "work"), perf_text("app", "100", "work")),
        "cpu-clock is not compared: it is in nanoseconds here, and in samples in the baseline");
}

static const char *experiment(const char *folder, const char *unit, const char *value)
{
    return scratch_text(
        keep(format_text("%s/experiment.xml", folder)),
        keep(format_text(
            "<HPCToolkitExperiment version=\"2.0\"><SecCallPathProfile i=\"0\" "
            "n=\"app\"><SecHeader><MetricTable>"
            "<Metric i=\"0\" n=\"CPUTIME (%s)\" v=\"raw\" t=\"nil\"/></MetricTable>"
            "<ProcedureTable><Procedure i=\"1\" n=\"main\"/></ProcedureTable></SecHeader>"
            "<SecCallPathProfileData><PF i=\"2\" n=\"1\" l=\"1\"><S i=\"3\" l=\"2\"><M n=\"0\" "
            "v=\"%s\"/></S></PF>"
            "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>",
            unit, value)));
}

Test(comparisons, times_in_different_units_are_converted)
{
    const struct answer *answer = ask("--baseline=%s %s", experiment("old", "usec", "3000000"),
                                      experiment("new", "sec", "2"));
    assert_near(inclusive(answer, "main", "CPUTIME (sec) baseline"), 3);
    assert_near(inclusive(answer, "main", "CPUTIME (sec) change"), -1);
}

Test(comparisons, more_is_not_always_worse)
{
    cr_assert_eq(event_preference("cycles", true), LESS_IS_BETTER);
    cr_assert_eq(event_preference("whitespace", true), LESS_IS_BETTER);
    cr_assert_eq(event_preference("L2_hits", true), MORE_IS_BETTER);
    cr_assert_eq(event_preference("IPC", false), MORE_IS_BETTER);
    cr_assert_eq(event_preference("MB/s", false), MORE_IS_BETTER);
    cr_assert_eq(event_preference("cache miss rate", false), LESS_IS_BETTER);
    cr_assert_eq(event_preference("ratio", false), NEITHER_IS_BETTER);
}

Test(comparisons, a_folded_change_has_both_values)
{
    const char *both =
        keep(format_text("--baseline=%s %s", scratch_text("old", "main;a 9\nmain;b 1\n"),
                         scratch_text("new", "main;a 4\n")));
    cr_assert_str_eq(printed("--report=folded '--metric=samples change' %s", both),
                     "main;a 9 4\nmain;b 1 0\n");
    cr_assert_str_eq(printed("--report=folded %s", both), "main;a 4\n");
}
