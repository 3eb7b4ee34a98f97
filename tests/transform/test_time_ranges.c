#include "tests/support/ask.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"

#include <inttypes.h>
#include <string.h>

#define TRACED "hpctoolkit-db/traced"
#define MAIN "<program root> > main"
#define OUTER_LOOP MAIN " > solve > loop at heat.c:31"

Test(time_ranges, a_record_holds_until_the_next_and_an_idle_one_costs_nothing)
{
    const struct answer *tree = ask(TRACED);
    cr_assert_str_eq(array_last(&tree->metrics).name, "trace time");
    assert_near(total(tree, "CPUTIME (sec)"), 16);
    assert_near(total(tree, "trace time"), 18);
    assert_near(exclusive(tree, MAIN, "trace time"), 1.5);
    assert_near(inclusive(tree, MAIN " > MPI_Barrier", "trace time"), 8);
    assert_near(inclusive(tree, OUTER_LOOP, "trace time"), 8.5);
    assert_near(exclusive(tree, OUTER_LOOP, "trace time"), 1.5);
    assert_contains(tree->warnings, "1 of the trace's records name no known scope");
}

Test(time_ranges, a_line_is_a_row_only_if_something_was_spent_there)
{
    assert_near(exclusive(ask(TRACED), MAIN " > heat.c:12", "trace time"), 0.5);
    cr_assert_null(row_at(ask(TRACED), MAIN " > heat.c:13"));
    cr_assert_null(row_at(ask("--hide=root " TRACED), "<hidden>"));
}

Test(time_ranges, the_trace_is_the_only_metric_of_a_range)
{
    const struct answer *tree = ask("--time=2:4.5 " TRACED);
    cr_assert_eq(tree->metrics.count, 1);
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "trace time"), 4);
    assert_near(inclusive(tree, MAIN " > MPI_Barrier", "trace time"), 0.5);
    cr_assert_null(row_at(tree, MAIN " > heat.c:11"));
    assert_near(total(ask("--time=2:4.5 --rank=1 " TRACED), "trace time"), 2.5);
    assert_near(exclusive(ask("--time=2:4.5 --hide=solve " TRACED), MAIN, "trace time"), 3.5);
    assert_contains(printed("--report --time=2:4.5 " TRACED), "from 2 s to 4.5 s");
}

Test(time_ranges, the_imbalance_and_a_baseline_obey_the_range)
{
    const struct answer *spread = ask("--time=2:4.5 --imbalance --hide=Barrier " TRACED);
    assert_near(inclusive(spread, OUTER_LOOP, "trace time max"), 2.5);
    assert_near(inclusive(spread, OUTER_LOOP, "trace time min"), 1);
    assert_near(exclusive(spread, OUTER_LOOP, "trace time max"), 1);
    assert_near(exclusive(spread, MAIN, "trace time max"), 0.5);
    const struct answer *change = ask("--time=:1 --baseline=hpctoolkit-xml/traced " TRACED);
    assert_near(total(change, "trace time change"), 1 - 3);
}

Test(time_ranges, the_trace_is_listed_last_and_has_no_number)
{
    assert_contains(printed("--report=csv " TRACED), "trace time exclusive,estimated\n");
    assert_near(total(ask("--derive=a=1 --derive='b=$2' " TRACED), "b"), 1);
    assert_near(total(ask("--derive='a=${trace time}' " TRACED), "a"), 18);
    cr_assert_null(strstr(printed("--report " TRACED), "trace time"));
    assert_contains(printed("--report --metric='trace time' " TRACED), "18.00 s");
    const struct answer *compared = ask("--baseline=" TRACED " " TRACED);
    cr_assert_str_eq(compared->metrics.items[2].name, "CPUTIME (sec) change");
    cr_assert_str_eq(compared->metrics.items[5].name, "trace time change");
}

Test(time_ranges, a_trace_leaves_a_frame_without_lines_its_other_costs)
{
    const char *options[] = {"", "--hide=main", "--collapse=solve"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const struct answer *lines =
            ask("--group-by=line %s hpctoolkit-xml/traced-no-line", options[i]);
        assert_near(exclusive(lines, "solve", "T (s):Sum"), 60);
        assert_near(exclusive(lines, "solve", "trace time"), 6);
    }
}

Test(time_ranges, every_container_beside_xml_gives_the_same)
{
    const char *cases[] = {"traced", "traced-joined", "traced-4"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct answer *tree = ask("hpctoolkit-xml/%s", cases[i]);
        cr_assert_eq(tree->threads, 3);
        assert_near(total(tree, "trace time"), 12);
        assert_near(exclusive(tree, "main", "trace time"), 6);
        for (int thread = 0; thread < 3; thread++)
            assert_near(
                inclusive(ask("--time=2.5: --thread=%d hpctoolkit-xml/%s", thread, cases[i]),
                          "main > solve", "trace time"),
                thread + 0.5);
        assert_near(
            exclusive(ask("--group-by=line hpctoolkit-xml/%s", cases[i]), "a.c:3", "trace time"),
            3);
    }
}

Test(time_ranges, a_thread_with_only_a_trace_has_unknown_values)
{
    const struct answer *tree = ask("--thread=2 hpctoolkit-xml/traced");
    assert_near(tree->metrics.items[0].total, NAN);
    assert_near(inclusive(tree, "main", tree->metrics.items[0].name), NAN);
    assert_near(total(tree, "trace time"), 5);
}

Test(time_ranges, a_damaged_trace_leaves_the_profile_readable)
{
    const char *copy = scratch_folder();
    shell("cp %s/" TRACED "/* %s && truncate -s -9 %s/trace.db", FIXTURES, copy, copy);
    assert_contains(ask("%s", copy)->warnings, "the trace is left out");
    assert_contains(refusal("--time=0:1 %s", copy), "hpcrun -t");
}

Test(time_ranges, a_sample_belongs_whole_to_the_range_that_holds_its_moment)
{
    const char *path =
        scratch_text("run.perf", "app 1 100.000000300: 5 cycles:\n\t1 b (/app)\n\n"
                                 "app 1 100.000000100: 7 faults:\n\t1 a (/app)\n\n"
                                 "app 2 100.000000200: 11 cycles:\n\t1 a (/app)\n\n");
    const struct answer *tree = ask("--time=1e-7:0.0000002 %s", path);
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "cycles"), 11);
    assert_near(total(tree, "faults"), 0);
    cr_assert_null(row_at(tree, "app > b"));
}

Test(time_ranges, ranks_on_different_clocks_are_told)
{
    const char *first = scratch_text("a.perf", "app 1 100.0: 5 cycles:\n\t1 a (/app)\n\n");
    const char *second = scratch_text("b.perf", "app 1 900.0: 5 cycles:\n\t1 a (/app)\n\n");
    assert_contains(ask("--time=: %s %s", first, second)->warnings, "-k CLOCK_REALTIME");
}

Test(time_ranges, a_processor_of_dvm_has_the_sum_of_its_records_as_its_clock)
{
    const struct answer *flat = ask("--view=flat --time=6:8.5 dvm-trace/two-ranks/grid2_2.ptr");
    assert_near(total(flat, "time"), 2.5);
    assert_near(total(flat, "user time"), 2);
    assert_near(inclusive(flat, "waitrd_", "library time"), 0.5);
    assert_near(calls(flat, "waitrd_"), 1);
    cr_assert_str_empty(flat->warnings);
    assert_contains(ask("--time=6: dvm-trace/two-ranks")->warnings, "wall time");
}

Test(time_ranges, wrong_usage_is_refused)
{
    const char *wrong[] = {"1", "2:1", "-1:", "a:b", "1:2:3", "1s:2s", "", "1e30:"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_contains(refusal("--time=%s " TRACED, wrong[i]), "--time takes FROM:TO");
    assert_contains(refusal("--time=0:1 stacks/folded"), "perf record");
    cr_assert_eq(shell(PROGRAM " --time=0:1 %s/stacks/folded 2>&1", FIXTURES).status, 2);
    assert_contains(ask("--time=11: " TRACED)->warnings, "after the run's end at 10 s");
    assert_near(total(ask("--thread=1 " TRACED), "trace time"), 9);
}

static int64_t length_of(const char *folder)
{
    struct profile *profile = loaded(folder);
    struct time_extent extent = {.length = -1};
    if (profile->times.reader)
        profile->times.reader->scan(profile->times.state, true, &extent, NULL, &(struct error){0});
    profile_free(profile);
    return extent.length;
}

static double value_at(const struct answer *answer, const char *path, size_t column)
{
    double sum = 0;
    array_each (row, &answer->rows)
        if (strcmp(row->path, path) == 0 && !isnan(row->values[column]))
            sum += row->values[column];
    return sum;
}

/* The metrics of a range are the last ones of the whole, or the first if counters follow them. */
static void check_sum(const char *arguments, int64_t first_cut, int64_t second_cut)
{
    const struct answer *whole = ask("%s", arguments);
    const struct answer *parts[] = {
        ask("--time=:%" PRId64 "e-9 %s", first_cut, arguments),
        ask("--time=%" PRId64 "e-9:%" PRId64 "e-9 %s", first_cut, second_cut, arguments),
        ask("--time=%" PRId64 "e-9: %s", second_cut, arguments)};
    size_t skipped = SIDE_COUNT * (whole->metrics.count - parts[0]->metrics.count);
    if (strcmp(whole->metrics.items->name, parts[0]->metrics.items->name) == 0)
        skipped = 0;
    array_each (row, &whole->rows) {
        for (size_t column = 0; column < column_count(parts[0]->metrics.count); column++) {
            const struct answer_metric *metric =
                &parts[0]->metrics.items[column ? column_metric(column) : 0];
            if (column && (!metric->unit || strcmp(metric->unit, "%") == 0))
                continue;
            double sum = 0;
            for (size_t i = 0; i < COUNT_OF(parts); i++)
                sum += value_at(parts[i], row->path, column);
            check_near(sum, value_at(whole, row->path, column ? column + skipped : 0),
                       keep(format_text("%s, column %zu of %s", row->path, column, arguments)),
                       __FILE__, __LINE__);
        }
    }
}

Test(time_ranges, adjacent_ranges_add_up_to_the_whole)
{
    static const char *const views[] = {"",
                                        "--view=callers",
                                        "--group-by=line",
                                        "--group-by=activity --depth=1",
                                        "--thread=0",
                                        "--hide='^[ms]'",
                                        "--group-by=line --collapse=solve",
                                        "--own-code --thread=0"};
    uint64_t seed = 1;
    size_t timed = 0;
    const path_list *cases = fixture_cases();
    array_each (arguments, cases) {
        int64_t length = strchr(*arguments, ' ') ? -1 : length_of(*arguments);
        timed += length >= 0;
        for (size_t i = 0; length >= 0 && i < COUNT_OF(views); i++) {
            int64_t cut = length * roll(&seed, 21) / 20;
            check_sum(keep(format_text("%s %s", views[i], *arguments)), cut * roll(&seed, 5) / 4,
                      cut);
        }
    }
    cr_assert_geq(timed, 12);
}
