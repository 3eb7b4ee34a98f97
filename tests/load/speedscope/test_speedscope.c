/* The values follow from the files in tests/fixtures/speedscope. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

static const char *edited(const char *file, const char *script)
{
    const char *path = scratch_text("edited", "");
    cr_assert_eq(shell("sed '%s' %s/speedscope/%s/* >%s", script, FIXTURES, file, path).status, 0);
    return path;
}

Test(speedscope, the_lines_of_a_function_are_one_procedure_and_profiles_are_threads)
{
    const struct answer *flat = ask("--view=flat speedscope/sampled");
    cr_assert_str_eq(flat->format, "speedscope");
    cr_assert_eq(flat->threads, 2);
    cr_assert_eq(flat->rows.count, 4);
    assert_near(exclusive(flat, "relax", "time"), 0.09);
    assert_near(exclusive(flat, "<no stack>", "time"), 0.01);
    cr_assert_str_eq(row_at(flat, "dot")->module, "numpy");
    assert_near(
        exclusive(ask("--view=flat --group-by=line speedscope/sampled"), "app.py:7", "time"), 0.06);
    assert_near(total(ask("--thread=1 speedscope/sampled"), "time"), 0.5);
}

Test(speedscope, austins_profiles_of_a_thread_are_its_metrics)
{
    const struct answer *answer =
        ask("%s", edited("sampled", "s/\"main\", \"unit/\"CPU time profile for 1:2\", \"unit/;"
                                    "s/\"side\"/\"Wall time profile for 1:2\"/"));
    cr_assert_eq(answer->threads, 1);
    cr_assert_str_eq(answer->metrics.items->name, "time");
    assert_near(total(answer, "time"), 0.5);
    assert_near(total(answer, "cpu time"), 0.1);
}

Test(speedscope, events_have_times_and_a_gap_costs_nothing)
{
    const struct answer *tree = ask("speedscope/evented");
    assert_near(total(tree, "time"), 6);
    assert_near(inclusive(tree, "main > relax", "time"), 3);
    assert_near(inclusive(ask("--time=0:2 speedscope/evented"), "main > relax", "time"), 1);

    tree = ask("%s", edited("evented", "s/, {\"type\": \"C\", \"frame\": 0, \"at\": 9}//"));
    assert_near(total(tree, "time"), 6);
    assert_contains(tree->warnings, "still open");
}

Test(speedscope, a_sample_of_v8_holds_until_the_next)
{
    const struct answer *tree = ask("speedscope/cpuprofile");
    assert_near(total(tree, "samples"), 5);
    assert_near(total(tree, "time"), 0.007);
    assert_near(exclusive(tree, "(anonymous) > sort", "time"), 0.006);
    assert_near(exclusive(tree, "(garbage collector)", "time"), 0.001);
    const struct answer_row *sort = row_at(ask("--view=flat speedscope/cpuprofile"), "sort");
    cr_assert_str_eq(sort->file, "/app.js");
    cr_assert_eq(sort->line, 10);
}

Test(speedscope, a_cut_file_keeps_the_samples_that_are_whole)
{
    const struct answer *tree = ask("%s", edited("cpuprofile", "s/00, 1000]}//"));
    assert_contains(tree->warnings, "truncated");
    assert_near(total(tree, "samples"), 3);
    assert_near(total(tree, "time"), 0.004);

    tree = ask("%s", edited("evented", "$d"));
    assert_contains(tree->warnings, "truncated");
    assert_near(total(tree, "time"), 5);

    tree =
        ask("%s", scratch_text("in", "{\"shared\": {\"frames\": [{\"name\": \"f\"}]}, "
                                     "\"profiles\": [{\"type\": \"sampled\", \"unit\": \"none\", "
                                     "\"samples\": [[0], [0], [0]], \"weights\": [2, 3, 4"));
    assert_near(total(tree, "samples"), 5);
}

Test(speedscope, damage_is_refused_with_its_cause)
{
    static const char *const cases[][3] = {
        {"sampled", "s/\\[\\[4\\]\\]/[[5]]/", "the frame 5, which the file lacks"},
        {"sampled", "s/40, 30, //", "4 samples, but 2 weights"},
        {"sampled", "$d", "truncated"},
        {"sampled", "s/40,/\"x\",/", "edited:3: expected a number"},
        {"evented", "s/\"at\": 5/\"at\": 0/", "goes back in time"},
        {"evented", "s/\"C\", \"frame\": 1/\"C\", \"frame\": 0/", "closes another frame"},
        {"cpuprofile", "s/\"parent\": 2/\"parent\": 7/", "no node has the id 7"},
        {"cpuprofile", "s/\\[2, 4\\]/[2, 3]/", "two parents"},
        {"cpuprofile", "s/\"id\": 1,/\"id\": 1, \"parent\": 3,/", "its own ancestor"},
        {"cpuprofile", "s/nodes/head/", ".heapprofile"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal("%s", edited(cases[i][0], cases[i][1])), cases[i][2]);
}
