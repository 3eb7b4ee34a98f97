/* Reading, with values that follow from tests/fixtures/pprof/generate; and keeping a run. */
#include "tests/support/ask.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/shell.h"

#include <string.h>

#define RELAX "main.main > main.relax"

Test(pprof, the_last_type_leads_and_lines_of_one_location_are_inlined)
{
    const struct answer *answer = ask("pprof/cpu");
    cr_assert_str_eq(answer->format, "pprof");
    cr_assert_str_eq(answer->metrics.items[0].name, "cpu");
    assert_near(total(answer, "cpu"), 3.55e9);
    assert_near(inclusive(answer, RELAX, "samples"), 340);
    assert_near(exclusive(answer, RELAX, "samples"), 100);
    cr_assert_str_eq(row_at(answer, RELAX " > main.norm")->kind, "inlined");
    assert_near(exclusive(ask("--group-by=line pprof/cpu"), "app.go:21", "samples"), 140);
    assert_contains(answer->facts,
                    "pprof: recorded: 1970-01-02 00:00:00 UTC\npprof: duration: 2.5 s");
    assert_contains(answer->facts, "a comment");
}

Test(pprof, frames_without_a_name_get_one)
{
    const struct answer *answer = ask("pprof/cpu");
    assert_near(inclusive(answer, "main.main > [libc.so.6]", "samples"), 8);
    assert_near(inclusive(answer, "main.main > <unknown>", "samples"), 4);
    assert_near(inclusive(answer, "main.main > grid::sweep(int)", "samples"), 2);
    assert_near(inclusive(answer, "<no stack>", "samples"), 1);
}

Test(pprof, threads_are_labels_of_text_or_numbers)
{
    cr_assert_eq(ask("pprof/cpu")->threads, 3);
    assert_near(total(ask("--thread=2 pprof/cpu"), "samples"), 212);
    assert_near(total(ask("--thread=0 pprof/dropped"), "samples"), 3);
}

Test(pprof, a_difference_keeps_its_signs_and_its_default_type)
{
    const struct answer *answer = ask("pprof/difference");
    cr_assert_str_eq(answer->metrics.items[0].name, "inuse_space");
    assert_near(total(answer, "inuse_space"), -3000);
    assert_near(inclusive(answer, RELAX, "inuse_objects"), -5);
    assert_contains(shell("%s --report=folded %s/pprof/difference 2>&1", PROGRAM, FIXTURES).output,
                    "main.main;sort.Sort 2000\nproftree: warning: stacks with a negative cost");
}

Test(pprof, dropped_frames_leave_their_cost_with_the_caller)
{
    const struct answer *answer = ask("pprof/dropped");
    assert_near(exclusive(answer, "main.main", "samples"), 1 + 8);
    assert_near(exclusive(answer, RELAX, "samples"), 4 + 16);
    assert_near(exclusive(answer, "sort.Sort > main.less", "samples"), 2);
}

/* One type, "n", and then these fields. */
#define REFUSAL_OF(fields)                                                                         \
    refusal("%s", scratch_bytes("bad.pb", "\x0a\x02\x08\x01\x32\x00\x32\x01n" fields,              \
                                9 + sizeof(fields) - 1))

Test(pprof, damage_is_refused_with_its_byte_and_cause)
{
    assert_contains(REFUSAL_OF("\x12\x04\x08\x07\x10\x01"),
                    "byte 9: location 7 is used, but not defined");
    assert_contains(REFUSAL_OF("\x12\x04\x10\x01\x10\x01"), "a sample has 2 values for 1 types");
    assert_contains(REFUSAL_OF("\x22\x06\x08\x01\x22\x02\x08\x09"), "function 9 is used");
    assert_contains(REFUSAL_OF("\x2a\x04\x08\x01\x10\x05"), "string 5 is used, but the file has 2");
    assert_contains(REFUSAL_OF("\x12\x09\x10"), "byte 9: truncated");
    assert_contains(REFUSAL_OF("\x12\x02\x0a\x05"), "a field does not fit into its message");
}

Test(pprof, older_formats_are_refused_by_name)
{
    const uint64_t words[] = {0, 3, 0, 10000, 0};
    assert_contains(refusal("%s", scratch_bytes("cpu", words, sizeof words)), "gperftools");
    assert_contains(refusal("%s", scratch_text("heap", "heap profile: 1: 8 [1: 8] @ heap/2\n")),
                    "pprof -proto");
}

/* These two files are as commit fa42373 wrote them. */
Test(kept, a_stored_database_opens_with_its_loops_lines_and_ranks)
{
    const struct answer *answer = ask("pprof/kept/run.pb.gz");
    const char *loop = "<program root> > main > solve > loop at heat.c:31";
    assert_near(total(answer, "CPUTIME (sec)"), 64e9);
    assert_near(total(answer, "cycles"), 500);
    assert_near(inclusive(answer, loop, "CPUTIME (sec)"), 60e9);
    assert_near(exclusive(answer, loop, "CPUTIME (sec)"), 8e9);
    assert_near(exclusive(ask("--group-by=line pprof/kept"), "norm.h:4", "CPUTIME (sec)"), 4e9);
    assert_near(total(ask("--rank=10 pprof/kept"), "CPUTIME (sec)"), 33e9);
}

Test(kept, a_stored_report_opens_with_its_calls_activities_and_facts)
{
    const struct answer *answer = ask("pprof/kept-calls");
    assert_near(calls(answer, "main > relax"), 10);
    assert_contains(answer->facts, "Caliper: cali.channel: runtime-profile");
    assert_near(exclusive(ask("--group-by=activity pprof/kept-calls"), "communication", "time"),
                7e9);
}

static const char *kept(const char *arguments)
{
    const char *path = scratch_text("kept.pb.gz", "");
    cr_assert_eq(
        shell("cd %s && %s --report=pprof %s >%s 2>/dev/null", FIXTURES, PROGRAM, arguments, path)
            .status,
        0);
    return path;
}

Test(kept, a_run_does_not_differ_from_its_kept_self)
{
    static const char *const runs[] = {"hpctoolkit-db/ranks", "hpctoolkit-xml/raw", "stacks/perf",
                                       "cube/ranks",          "caliper/samples",    "pprof/cpu",
                                       "pprof/difference"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const struct answer *answer = ask("--baseline=%s %s", kept(runs[i]), runs[i]);
        const char *change = keep(format_text("%s change", answer->metrics.items[0].name));
        array_each (row, &answer->rows) {
            cr_expect_lt(fabs(inclusive(answer, row->path, change)), 1e-9, "%s: %s", runs[i],
                         row->path);
            cr_expect_lt(fabs(exclusive(answer, row->path, change)), 1e-9, "%s: %s", runs[i],
                         row->path);
        }
    }
}

Test(kept, threads_that_have_only_a_trace_stay_the_workers_of_the_sum)
{
    const char *run = "hpctoolkit-xml/traced-only";
    const struct answer *series = ask("--series=history %s %s", run, kept(run));
    assert_near(total(series, "T (s):Sum loss"), 0);
}

Test(kept, a_frame_without_a_name_stays_so)
{
    const char *path = scratch_text("nameless.cali", "");
    shell("sed s/data=relax/data=/ %s/caliper/ranks/profile.cali >%s", FIXTURES, path);
    assert_near(inclusive(ask("%s", kept(path)), "main > ", "time"), 12e9);
}

Test(kept, hiding_and_the_selection_are_kept_and_the_sort_metric_leads)
{
    const struct answer *answer =
        ask("%s", kept("--rank=0 --hide=relax --metric=bytes_sent cube/ranks"));
    cr_assert_str_eq(answer->metrics.items[0].name, "bytes_sent");
    cr_assert_eq(answer->threads, 1);
    assert_near(exclusive(answer, "heat > main > solve", "time"), 12e9);
}

Test(kept, a_flat_profile_counts_each_cost_once)
{
#define COST(inclusive, exclusive) "<M n='0' v='" #inclusive "'/><M n='1' v='" #exclusive "'/>"
    /* clang-format off */
    const char *flat = scratch_text("flat.xml",
        "<HPCToolkitExperiment version='2'><Header n='flat'/><SecFlatProfile i='0' n='flat'>"
        "<SecHeader><MetricTable><Metric i='0' n='C (I)' v='final' t='inclusive'/>"
        "<Metric i='1' n='C (E)' v='final' t='exclusive'/></MetricTable></SecHeader>"
        "<SecFlatProfileData>" COST(100, 100)
        "<LM i='2' n='app'>" COST(100, 100) "<F i='3' n='app.c'>" COST(100, 100)
        "<P i='4' n='main' l='1'>" COST(100, 70)
          "<C i='5' l='2'><PF i='9' n='put' l='20'>" COST(30, 30) "</PF></C>"
          "<L i='6' l='3'>" COST(65, 5) "<L i='7' l='4'>" COST(60, 60)
            "<S i='8' l='5'>" COST(50, 50) "</S></L></L></P>"
        "<P i='9' n='put' l='20'>" COST(30, 30) "</P>"
        "</F></LM></SecFlatProfileData></SecFlatProfile></HPCToolkitExperiment>");
    /* clang-format on */
#undef COST
    const char *path = kept(flat);
    const struct answer *exact = ask("--view=flat %s", path);
    assert_near(inclusive(exact, "main", "C"), 100);
    assert_near(exclusive(exact, "main", "C"), 70);
    /* Several files are read by their stacks. */
    shell("cp %s %s.copy", path, path);
    const struct answer *twice = ask("%s %s.copy", path, path);
    assert_near(total(twice, "C"), 200);
    assert_near(exclusive(twice, "main", "C"), 140);
    assert_near(exclusive(twice, "main > loop at app.c:3", "C"), 10);
    assert_near(exclusive(twice, "put", "C"), 60);
    assert_near(total(ask("%s", kept("hpctoolkit-xml/flat")), "CYCLES"), 100);
}

/* The output is standard error. */
static struct outcome judged_against(const char *baseline, const char *arguments)
{
    return shell(
        "cd %s && %s --fail-above=0 --view=flat --focus=. --baseline=%s %s 2>&1 >/dev/null",
        FIXTURES, PROGRAM, baseline, arguments);
}

Test(kept, every_fixture_passes_the_gate_against_its_kept_self_and_keeps_its_total)
{
    const path_list *cases = fixture_cases();
    array_each (arguments, cases) {
        const char *path = kept(*arguments);
        struct outcome outcome = judged_against(path, *arguments);
        cr_expect_eq(outcome.status, 0, "%s: %s", *arguments, outcome.output);
        const char *summary =
            printed("--report=json --view=summary --baseline=%s %s", path, *arguments);
        cr_expect_not(strstr(summary, "\"regression\"") || strstr(summary, "\"improvement\""),
                      "%s: %s", *arguments, summary);
        const struct answer *answer = ask("--view=flat --baseline=%s %s", path, *arguments);
        const struct answer *alone = ask("--depth=0 %s", path);
        array_each (metric, &alone->metrics) {
            const char *change = keep(format_text("%s change", metric->name));
            double allowed = 1e-9 * fabs(total(answer, metric->name));
            cr_expect_leq(fabs(total(answer, change)), allowed, "%s: %s", *arguments, change);
            array_each (row, &answer->rows)
                cr_expect_not(fabs(inclusive(answer, row->path, change)) > allowed ||
                                  fabs(exclusive(answer, row->path, change)) > allowed,
                              "%s: %s of %s", *arguments, change, row->path);
        }
    }
}

/* These two files are as commit f280478 wrote them, with stacks alone. */
Test(kept, stored_stacks_of_a_flat_profile_or_a_graph_are_judged_by_exclusive_costs)
{
    cr_assert_eq(judged_against("pprof/kept-flat", "tau/phases").status, 0);
    assert_near(inclusive(ask("pprof/kept-flat"), "main", "TIME"), NAN);
    struct outcome outcome = judged_against("pprof/kept-graph", "callgrind/cycle");
    cr_assert_eq(outcome.status, 0);
    assert_contains(outcome.output, "judges each row's exclusive cost");
}

/* These two files are as commit 4fab4fb wrote them, but unpacked. */
Test(kept, a_stored_graph_and_a_stored_flat_profile_open_as_they_were)
{
    const struct answer *graph = ask("--view=flat pprof/kept-exact-graph");
    assert_near(inclusive(graph, "even", "Ir"), 90);
    assert_near(exclusive(graph, "<cycle 1>", "Ir"),
                exclusive(ask("--view=flat callgrind/cycle"), "<cycle 1>", "Ir"));
    assert_near(calls(graph, "leaf"), 3);
    cr_assert_null(strstr(graph->caveats, "estimates"));
    const struct answer *flat = ask("pprof/kept-exact-tree");
    cr_assert_eq(flat->threads, 2);
    assert_near(inclusive(flat, "main", "P_WALL_CLOCK_TIME"), 20e3);
    assert_near(exclusive(flat, "main", "P_WALL_CLOCK_TIME"), 8e3);
}

Test(kept, several_kept_graphs_are_added_up_by_their_estimated_stacks)
{
    const struct answer *answer = ask("pprof/kept-exact-graph/run.pb %s", kept("callgrind/cycle"));
    assert_near(total(answer, "Ir"), 200);
    assert_contains(answer->caveats, "its stacks are estimates");
}

Test(kept, threads_without_values_do_not_stand_for_the_total)
{
    assert_near(total(ask("%s", kept("hpctoolkit-xml/traced")), "T (s):Sum"), 66e9);
}

Test(kept, the_elapsed_time_and_the_noise_of_samples_are_kept)
{
    const char *baseline = kept(planted_in_time("short", "7/7 1001 main;f\n"));
    struct outcome outcome = judged_against(baseline, planted_in_time("long", "7/7 2001 main;f\n"));
    assert_contains(outcome.output, "1.000 s to 2.000 s     Elapsed time");

    /* HPCToolkit states no period. */
    const char *path = kept("hpctoolkit-db/ranks");
    assert_contains(printed("--report=json --baseline=%s %s", path, path), "within_noise");
}

Test(kept, an_incomplete_run_stays_so)
{
    assert_contains(ask("%s", kept("perf-data/killed"))->warnings, "saved from an incomplete run");
}

Test(kept, a_name_that_is_not_utf8_is_matched_with_its_kept_self)
{
    const char *run = scratch_text("latin1", "main;gr\xf6\xdf 3000\n");
    cr_assert_eq(judged_against(kept(run), run).status, 0);
}
