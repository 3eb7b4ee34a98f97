/* Several runs: their order and kind, a row's values and loss, and the findings. */
#include "tests/support/ask.h"
#include "tests/support/planted.h"

#include <stdio.h>

/* Sums over the workers: solve scales, every worker repeats setup, and only several exchange. */
static const char *sizes(void)
{
    scratch_text("p1", "main;solve 8000\nmain;setup 1000\nmain;check 800\n");
    scratch_text("p2", "main;solve 8000\nmain;setup 2000\nmain;halo;MPI_Send 1000\n");
    scratch_text("p8", "main;solve 8000\nmain;setup 8000\nmain;halo;MPI_Send 32000\n");
    set_working_folder(scratch_folder());
    return "--sizes=8,1,2 p8 p1 p2";
}

/* A night for each digit, on which solve takes that many thousand samples. */
static const char *nights(const char *digits)
{
    const char *paths = "";
    for (int at = 0; digits[at]; at++) {
        const char *name = keep(format_text("night%d", at + 1));
        scratch_text(name, keep(format_text("main;solve %c000\nmain;setup 3000\n", digits[at])));
        paths = keep(format_text("%s %s", paths, name));
    }
    set_working_folder(scratch_folder());
    return paths;
}

/* A Caliper sum of one run, in which two regions are each entered once a step. */
static const char *stepped(int workers, int steps, int seconds)
{
    return scratch_text(
        keep(format_text("%d.cali", workers)),
        keep(format_text("__rec=node,id=12,attr=10,data=256,parent=3\n"
                         "__rec=node,id=13,attr=8,data=region,parent=12\n"
                         "__rec=node,id=14,attr=8,data=region.count,parent=1\n"
                         "__rec=node,id=15,attr=8,data=time.duration,parent=5\n"
                         "__rec=node,id=16,attr=8,data=jobsize,parent=1\n"
                         "__rec=node,id=17,attr=13,data=step\n"
                         "__rec=node,id=18,attr=13,data=relax,parent=17\n"
                         "__rec=ctx,ref=17,attr=14,data=%d\n"
                         "__rec=ctx,ref=18,attr=14=15,data=%d=%d\n"
                         "__rec=globals,attr=16,data=%d\n",
                         workers * steps, workers * steps, workers * seconds, workers)));
}

static const char *summary_of(const char *options, const char *runs)
{
    return printed("--view=summary --report=json %s %s", options, runs);
}

Test(series, runs_are_ordered_by_size_and_rows_by_their_loss)
{
    const struct answer *answer = ask("--series=strong %s", sizes());
    assert_near(inclusive(answer, "main > solve", "samples #1"), 8000);
    assert_near(inclusive(answer, "main > solve", "samples #3"), 1000);
    assert_near(inclusive(answer, "main > solve", "samples loss"), 0);
    assert_near(inclusive(answer, "main > setup", "samples loss"), 875);
    assert_near(inclusive(answer, "main > halo", "samples #1"), 0);
    assert_near(inclusive(answer, "main > check", "samples loss"), -100);
    assert_near(total(answer, "samples loss"), 4775);
    cr_assert_str_eq(answer->rows.items[1].name, "halo");
    cr_assert_str_eq(array_last(&ask("--series --hot-path %s", sizes())->rows).name, "MPI_Send");
    assert_contains(printed("--report=json --series %s", sizes()),
                    "{\"label\": \"p1\", \"workers\": 1}");
}

Test(series, weak_scaling_wants_the_first_runs_cost)
{
    const struct answer *answer = ask("--series=weak --view=flat %s", sizes());
    assert_near(exclusive(answer, "setup", "samples loss"), 0);
    assert_near(exclusive(answer, "solve", "samples loss"), -7000);
}

Test(series, the_kind_is_guessed_aloud_and_equal_sizes_are_a_history)
{
    assert_contains(ask("--series %s", sizes())->warnings, "guessed strong scaling");
    assert_contains(ask("--series %s %s", stepped(2, 10, 10), stepped(8, 10, 11))->warnings,
                    "guessed weak scaling");
    assert_contains(printed("--report=json --series %s", nights("55")), "\"series\": \"history\"");
    assert_contains(ask("--series=strong %s", nights("55"))->warnings, "--sizes gives the real");
}

/* The two workers share the CPU time, but take turns, so the run is no shorter. */
Test(series, the_kind_is_guessed_from_the_elapsed_time)
{
    char *runs[2] = {0};
    for (int workers = 1; workers <= 2; workers++) {
        size_t size;
        FILE *out = open_memstream(&runs[workers - 1], &size);
        for (int at = 0; at < 400; at++)
            fprintf(out, "app 7/%d %.3f000: 1000000 cpu-clock:\n\t1 main (/home/app)\n\n",
                    7 + at % workers, 1 + at / 1000.0);
        fclose(out);
    }
    assert_contains(ask("--series %s %s", scratch_text("one", keep(runs[0])),
                        scratch_text("two", keep(runs[1])))
                        ->warnings,
                    "guessed weak scaling");
}

Test(series, workers_are_counted_without_their_helpers)
{
    const char *one = planted("one", "10/10 800 main;solve\n");
    const char *two = planted("two", "10/10 500 main;solve\n20/20 500 main;solve\n"
                                     "10/11 500 start_thread@libc.so.6;poll@libc.so.6\n");
    assert_near(total(ask("--series=strong %s %s", two, one), "cpu-clock loss"), 100e6);
}

Test(series, units_are_converted_and_a_ratio_is_not_divided)
{
    const struct answer *answer = ask("--series=history pprof/kept-calls caliper/ranks");
    assert_near(inclusive(answer, "main > relax", "time #1"), 6);
    answer = ask("--series=strong --derive=each=$1/${calls} --metric=each %s %s",
                 stepped(2, 10, 10), stepped(8, 10, 30));
    assert_near(exclusive(answer, "step > relax", "each #2"), 3);
    assert_near(exclusive(answer, "step > relax", "each loss"), 2);
}

Test(series, runs_that_are_added_up_get_a_warning_and_ranks_do_not)
{
    sizes();
    assert_contains(ask("p1 p2 p8")->warnings, "are added up; --series compares them");
    cr_assert_str_empty(ask("%s", nights("555"))->warnings);
    stepped(2, 10, 10);
    stepped(8, 10, 10);
    assert_contains(ask(".")->warnings, "are separate runs and not ranks of one");
}

Test(series, wrong_usage_is_refused)
{
    sizes();
    assert_contains(refusal("--series p1"), "two runs or more");
    assert_contains(refusal("--series --sizes=1,2,4 p1 p2"), "--sizes");
    assert_contains(refusal("--series --sizes=0,2 p1 p2"), "--sizes");
    assert_contains(refusal("--series=fast p1 p2"), "fast");
    assert_contains(refusal("--series --baseline=p8 p1 p2"), "--baseline");
    assert_contains(refusal("--series p1 %s/cube/old", FIXTURES), "p1 has no time");
}

Test(series, the_summary_has_efficiencies_losers_and_the_limit)
{
    const char *summary = summary_of("--series=strong", sizes());
    assert_contains(summary, "\"workers\": 2, \"length\": 5500, \"speed_up\": 1.781");
    assert_contains(
        summary,
        "The cost of MPI_Send in halo is 4000 samples per worker on 8 workers, and nothing on 1.");
    assert_contains(summary, "ideal would be 125 samples");
    assert_contains(summary, "The run on 8 workers is hardly faster, if at all, than that on 2.");
    const char *ideal = summary_of("--series=strong --sizes=1,4", nights("55"));
    cr_assert_null(strstr(ideal, "\"scaling\""));
    assert_contains(ideal, "\"speed_up\": 4, \"efficiency\": 1}");
}

Test(series, more_steps_are_not_taken_for_bad_scaling)
{
    const char *first = keep(format_text("--series=weak %s", stepped(2, 100, 10)));
    const char *summary = summary_of(first, stepped(8, 240, 25));
    assert_contains(
        summary,
        "2.40 times as often. If it takes more steps, each of them is only 1.04 times as long.");
    cr_assert_null(strstr(summary, "no longer help"));
    assert_contains(summary_of(first, stepped(8, 100, 25)), "More workers no longer help at 8");
}

Test(series, a_loss_between_single_runs_is_told_with_what_is_unknown)
{
    assert_contains(summary_of("--series=weak", keep(format_text("%s %s", stepped(2, 10, 100),
                                                                 stepped(8, 10, 115)))),
                    "how much whole runs vary is unknown");
}

Test(series, a_history_tells_in_which_run_a_row_changed)
{
    assert_contains(summary_of("--series", nights("555888")),
                    "It grew in night4, from 5000 samples to 8000 samples.");
    assert_contains(summary_of("--series", nights("8885")), "It fell in night4");
    assert_contains(summary_of("--series", nights("45678")),
                    "It grew over several runs, from 4000 samples in night1.");
    assert_contains(summary_of("--series", nights("55558")), "It grew in night5");
    assert_contains(summary_of("--series", nights("5746476")), "which is within the noise");
}
