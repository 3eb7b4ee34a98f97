/* Each option of the views, with values that follow from the fixtures. */
#include "model/values.h"
#include "tests/support/ask.h"

/* Two threads. main 100: solve 70 (own 30, wait 40 with poll 25 in it), output 20 (wait 5), own 10.
 */
static const char *two_threads(void)
{
    return scratch_text(
        "run.perf",
        "app 1 1.0: 10 time:\n\t1 main (/app)\n\n"
        "app 1 1.0: 20 time:\n\t1 solve (/app)\n\t1 main (/app)\n\n"
        "app 2 1.0: 10 time:\n\t1 solve (/app)\n\t1 main (/app)\n\n"
        "app 2 1.0: 15 time:\n\t1 wait (/libmpi.so)\n\t1 solve (/app)\n\t1 main (/app)\n\n"
        "app 2 1.0: 25 time:\n\t1 poll (/libmpi.so)\n\t1 wait (/libmpi.so)\n\t1 solve (/app)\n\t1 "
        "main (/app)\n\n"
        "app 1 1.0: 15 time:\n\t1 output (/app)\n\t1 main (/app)\n\n"
        "app 1 1.0: 5 time:\n\t1 wait (/libmpi.so)\n\t1 output (/app)\n\t1 main (/app)\n\n"
        "app 1 1.0: 60 ops:\n\t1 solve (/app)\n\t1 main (/app)\n\n"
        "app 2 1.0: 10 ops:\n\t1 solve (/app)\n\t1 main (/app)\n\n");
}

/* Built elsewhere: no output, a setup, and a longer wait. */
static const char *earlier_run(void)
{
    return scratch_text("old.perf",
                        "app 7 1.0: 30 time:\n\t9 solve (/old/app)\n\t9 main (/old/app)\n\n"
                        "app 8 1.0: 90 time:\n\t9 wait (/old/libmpi.so)\n\t9 solve (/old/app)\n\t9 "
                        "main (/old/app)\n\n"
                        "app 7 1.0: 8 time:\n\t9 setup (/old/app)\n\t9 main (/old/app)\n\n");
}

static const char *paths(const struct answer *answer)
{
    const char *all = "";
    array_each (row, &answer->rows)
        all = keep(format_text("%s%s%.*s%s", all, *all ? " " : "", (int)row->depth, "........",
                               row->name));
    return all;
}

#define assert_rows(options, wanted)                                                               \
    do {                                                                                           \
        const char *got = paths(ask("%s %s", options, two_threads()));                             \
        cr_assert_str_eq(got, wanted, "%s gives: %s", options, got);                               \
    } while (0)

Test(options, depth_limit_and_order)
{
    assert_rows("", "app .main ..solve ...wait ....poll ..output ...wait");
    assert_rows("--depth=2", "app .main ..solve ..output");
    assert_rows("--limit=1", "app .main ..solve ...wait ....poll");
    assert_rows("--reverse --depth=2", "app .main ..output ..solve");
    assert_rows("--view=flat", "solve poll wait output main app");
    assert_rows("--view=flat --sort=inclusive", "app main solve wait poll output");
    assert_rows("--view=flat --sort=name", "app main output poll solve wait");
    assert_rows("--view=flat --metric=ops --limit=2", "solve app");
    assert_rows("--group-by=module --depth=1",
                "/app .solve .output .main /libmpi.so .poll .wait <unknown module> .app");
}

Test(options, focus_filter_zoom_and_hot_path)
{
    assert_rows("--view=callers --focus=^wait", "wait .solve .output");
    assert_rows("--view=callees --focus=^wait", "wait .poll");
    assert_rows("--filter=output", "app .main ..output");
    assert_rows("--filter=module:mpi", "app .main ..solve ...wait ....poll ..output ...wait");
    assert_rows("--view=flat --filter=^[ps]o", "solve poll");
    assert_rows("--zoom=wait", "wait .poll");
    assert_rows("--zoom=output --zoom=wait", "wait");
    assert_rows("--hot-path", "app .main ..solve ...wait ....poll");
    assert_rows("--hot-path --zoom=output", "output");
    assert_rows("--hot-path --metric=ops", "app .main ..solve");
    assert_contains(refusal("--zoom=output --zoom=poll %s", two_threads()),
                    "no row inside the last matches 'poll'");
}

Test(options, hide_gives_cost_and_callees_to_the_caller)
{
    assert_rows("--hide=^wait", "app .main ..solve ...poll ..output");
    const struct answer *tree = ask("--hide=module:libmpi %s", two_threads());
    assert_near(exclusive(tree, "app > main > solve", "time"), 70);
    assert_near(exclusive(tree, "app > main > output", "time"), 20);
    tree = ask("--hide=^app$ --hide=main %s", two_threads());
    assert_near(inclusive(tree, "solve", "time"), 70);
    assert_near(inclusive(tree, "<hidden>", "time"), 10);
    assert_near(total(tree, "time"), 100);
}

Test(options, derive_works_on_each_rows_own_operands)
{
    const struct answer *flat =
        ask("--view=flat '--derive=rate = ${ops} / $1' --derive=part=100*$1/@1 --metric=rate %s",
            two_threads());
    assert_near(inclusive(flat, "solve", "rate"), 1);
    assert_near(exclusive(flat, "solve", "rate"), 70.0 / 30);
    assert_near(exclusive(flat, "app", "rate"), NAN);
    assert_near(total(flat, "rate"), 0.7);
    assert_near(exclusive(flat, "poll", "part"), 25);
    cr_assert_str_eq(flat->rows.items[0].name, "solve");
    cr_assert_str_eq(array_last(&flat->rows).name, "app");
    assert_near(exclusive(ask("--view=flat --thread=0 --derive=rate=$2/$1 %s", two_threads()),
                          "solve", "rate"),
                3);
    assert_contains(refusal("--derive=x=$1+$9 %s", two_threads()),
                    "at character 6: no such metric");
    assert_contains(refusal("--derive=time=1 %s", two_threads()), "has this name already");
}

Test(options, derive_can_use_the_calls)
{
    const char *path =
        scratch_text("graph", "events: Ir\nfn=main\ncfn=f\ncalls=4 1\n1 10\nfn=f\n2 10\n");
    const struct answer *flat = ask("--view=flat --derive=each=$1/${calls} %s", path);
    assert_near(inclusive(flat, "f", "each"), 2.5);
    assert_near(inclusive(flat, "main", "each"), NAN);
}

Test(options, thread_and_imbalance)
{
    assert_rows("--thread=1", "app .main ..solve ...wait ....poll");
    assert_near(total(ask("--thread=1 %s", two_threads()), "time"), 50);
    assert_contains(refusal("--thread=2 %s", two_threads()), "there is no thread 2");

    const struct answer *flat =
        ask("--view=flat --imbalance '--metric=time imbalance' %s", two_threads());
    cr_assert_str_eq(flat->rows.items[0].name, "poll");
    assert_near(exclusive(flat, "poll", "time min"), 0);
    assert_near(exclusive(flat, "poll", "time imbalance"), 12.5);
    assert_near(inclusive(flat, "solve", "time max"), 50);
    assert_near(inclusive(flat, "solve", "time mean"), 35);

    flat = ask("--view=flat --imbalance --derive=rate=$2/$1 --metric=rate %s", two_threads());
    assert_near(exclusive(flat, "solve", "rate min"), 1);
    assert_near(exclusive(flat, "solve", "rate max"), 3);
    flat =
        ask("--view=flat --imbalance '--derive=skew=${time max}/${time mean}' %s", two_threads());
    assert_near(exclusive(flat, "poll", "skew"), 2);
    flat = ask("--view=flat --imbalance --derive=a=2*$1 --derive=b=$3+1 %s", two_threads());
    assert_near(exclusive(flat, "poll", "b"), 51);
}

Test(options, baseline_matches_by_name_and_sorts_by_the_size_of_the_change)
{
    const char *both = keep(format_text("--baseline=%s %s", earlier_run(), two_threads()));
    const struct answer *tree = ask("%s", both);
    cr_assert_str_eq(paths(tree), "app .main ..solve ...wait ....poll ..output ...wait ..setup");
    cr_assert_eq(tree->metrics.count, 4);
    assert_near(total(tree, "time change"), -28);
    assert_near(inclusive(tree, "app > main > solve > wait", "time change"), -50);
    assert_near(inclusive(tree, "app > main > output", "time baseline"), 0);
    assert_near(inclusive(tree, "app > main > setup", "time"), 0);
    cr_assert_str_eq(paths(ask("--view=flat --limit=3 %s", both)), "wait poll output");
    assert_near(inclusive(ask("--view=callers %s", both), "wait > output", "time change"), 5);
    assert_near(inclusive(ask("--view=callees %s", both), "main > setup", "time change"), -8);
    assert_near(exclusive(ask("--group-by=module %s", both), "/libmpi.so", "time change"), -45);

    assert_near(exclusive(ask("--view=flat --hide=module:mpi %s", both), "solve", "time change"),
                -50);
    assert_near(inclusive(ask("--view=flat --thread=1 %s", both), "wait", "time change"), -50);
    assert_near(exclusive(ask("--view=flat --derive=twice=2*$1 %s", both), "wait", "twice change"),
                -140);
    assert_contains(printed("%s", both), "setup [gone]");
    assert_contains(refusal("--baseline=stacks/folded %s", two_threads()), "no metric in common");
}

static const char *built_at(const char *name, const char *folder, int shift, int cost)
{
    return scratch_text(
        name,
        keep(format_text(
            "<HPCToolkitExperiment version=\"2.0\"><SecCallPathProfile><SecHeader><MetricTable>"
            "<Metric i=\"0\" n=\"t\"/></MetricTable></SecHeader><SecCallPathProfileData>"
            "<PF n=\"main\" f=\"%1$s/m.c\" lm=\"%1$s/app\" l=\"%2$d\"><L l=\"%3$d\"><S "
            "l=\"%4$d\"><M n=\"0\" v=\"%6$d\"/></S>"
            "<C l=\"%4$d\"><PF n=\"init\" f=\"%1$s/a.c\" l=\"%2$d\"><S l=\"%3$d\"><M n=\"0\" "
            "v=\"1\"/></S></PF></C>"
            "<C l=\"%5$d\"><PF n=\"init\" f=\"%1$s/b.c\" l=\"%2$d\"><S l=\"%3$d\"><M n=\"0\" "
            "v=\"2\"/></S></PF></C></L>"
            "<L l=\"%5$d\"><S l=\"%5$d\"><M n=\"0\" v=\"4\"/></S></L></PF>"
            "</SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>",
            folder, 10 + shift, 11 + shift, 12 + shift, 20 + 2 * shift, cost)));
}

Test(options, baseline_survives_moved_lines_and_another_build_folder)
{
    const char *both = keep(format_text("--baseline=%s %s", built_at("old", "/old", 0, 50),
                                        built_at("new", "/new", 8, 80)));
    const struct answer *tree = ask("%s", both);
    cr_assert_eq(tree->rows.count, 9);
    array_each (row, &tree->rows)
        assert_near(row->values[column_index(2, INCLUSIVE)],
                    row->values[column_index(0, INCLUSIVE)] >= 80 ? 30 : 0);
    const struct answer *lines = ask("--group-by=line %s", both);
    assert_near(exclusive(lines, "m.c:20", "t baseline"), 50);
    assert_near(exclusive(lines, "m.c:36", "t baseline"), 4);
    cr_assert_eq(ask("--group-by=file %s", both)->rows.count, 3);
}

Test(options, baseline_does_not_take_stray_samples_for_an_edit)
{
    static const char sample[] =
        "a 1 1.0: %d t:\n\t1 f (/a)\n  a.c:%d\n\t2 main (/a)\n  a.c:%d\n\n";
    const char *common = keep(format_text(sample, 1000, 4, 20));
    const char *both = keep(format_text(
        "--baseline=%s %s",
        scratch_text(
            "old", keep(format_text("%s%s", common, (char *)keep(format_text(sample, 1, 5, 30))))),
        scratch_text("new", keep(format_text("%s%s", common,
                                             (char *)keep(format_text(sample, 1, 3, 10)))))));
    const struct answer *tree = ask("%s", both);
    array_each (row, &tree->rows)
        cr_assert_leq(fabs(row->values[column_index(2, INCLUSIVE)]), 1, "%s", row->path);
    const struct answer *lines = ask("--group-by=line %s", both);
    assert_near(exclusive(lines, "a.c:4", "t change"), 0);
    assert_near(exclusive(lines, "a.c:5", "t change"), -1);
}

Test(options, baseline_in_another_unit_pairs_lines_by_their_costs)
{
    static const char document[] =
        "{\"shared\": {\"frames\": [{\"name\": \"f\", \"file\": \"a.py\", \"line\": %d},"
        "{\"name\": \"f\", \"file\": \"a.py\", \"line\": %d}]},"
        "\"profiles\": [{\"type\": \"sampled\", \"name\": \"main\", \"unit\": \"%s\","
        "\"samples\": [[0], [1]], \"weights\": [%s]}]}";
    const struct answer *lines = ask(
        "--group-by=line --baseline=%s %s",
        scratch_text("old.json", keep(format_text(document, 20, 30, "milliseconds", "9000, 1"))),
        scratch_text("new.json", keep(format_text(document, 10, 20, "seconds", "0.001, 9"))));
    assert_near(exclusive(lines, "a.py:20", "time change"), 0);
}

Test(options, only_a_cost_that_adds_up_can_be_folded)
{
    assert_contains(refusal("--report=folded --derive=r=$1/$2 --metric=r %s", two_threads()),
                    "cannot be folded");
    assert_contains(printed("--report=folded --derive=s=$1+$2 --metric=s %s", two_threads()),
                    "app;main;solve 100\n");
}

Test(options, wrong_usage_names_the_option)
{
    assert_contains(refusal("--view=up"),
                    "--view takes tree, callers, callees, flat, summary or timeline, not 'up'");
    assert_contains(refusal("--depth=-1"), "--depth takes a whole number");
    assert_contains(refusal("--colour"), "unknown option --colour");
    assert_contains(refusal("--metric"), "--metric needs a value");
    assert_contains(refusal("--view=flat --hot-path"), "tree view only");
    assert_contains(refusal("--metric=joules %s", two_threads()), "there are: time, ops");
}
