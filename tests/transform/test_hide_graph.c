/* Call graphs before and after hiding: their roots, cycles and estimates. */
#include "tests/support/ask.h"

/* A thread runs `start` for 90, and main calls it for 10. */
Test(graphs, what_no_arc_pays_for_is_a_root)
{
    const char *path =
        scratch_text("threads", "events: Ir\nfn=main\n1 20\ncfn=start\ncalls=1 1\n1 10\n"
                                "fn=start\n1 40\ncfn=work\ncalls=10 1\n1 60\nfn=work\n1 60\n");
    const struct answer *tree = ask("%s", path);
    assert_near(inclusive(tree, "main", "Ir"), 30);
    assert_near(inclusive(tree, "start", "Ir"), 90);
    assert_near(inclusive(tree, "start > work", "Ir"), 54);
    assert_near(calls(tree, "start > work"), 9);
    assert_near(calls(tree, "main > start > work"), 1);
    tree = ask("--hide=start %s", path);
    assert_near(inclusive(tree, "main", "Ir"), 30);
    assert_near(inclusive(tree, "<hidden>", "Ir"), 36);
    assert_near(inclusive(tree, "work", "Ir"), 54);
}

/* main > a > b > c > a; a spends 100, and is called once from main and three times from c. */
Test(graphs, a_hidden_member_of_a_cycle_is_shared_by_its_calls_and_passes_its_callees_on)
{
    const char *path = scratch_text(
        "cycle",
        "events: Ir\nfn=main\n1 1\ncfn=a\ncalls=1 1\n1 112\nfn=a\n1 100\ncfn=b\ncalls=4 1\n1 200\n"
        "fn=b\n1 10\ncfn=c\ncalls=4 1\n1 190\nfn=c\n1 2\ncfn=a\ncalls=3 1\n1 180\n");
    const struct answer *callees = ask("--view=callees --hide=^a$ %s", path);
    assert_near(inclusive(callees, "main", "Ir"), 113);
    assert_near(exclusive(callees, "main", "Ir"), 26);
    assert_near(exclusive(callees, "c", "Ir"), 77);
    assert_near(inclusive(callees, "main > b", "Ir"), 87);
    assert_near(calls(callees, "main > b"), 1);
    assert_near(calls(callees, "b"), 4);
    cr_assert_null(row_at(callees, "main > c"));
    cr_assert(row_at(callees, "c")->estimated);
    const struct answer *tree = ask("--hide=^a$ %s", path);
    cr_assert_eq(tree->rows.count, 4);
    cr_assert(row_at(tree, "main > <cycle 1>")->estimated);
}

/* Paths of two names. c spends 5 under a and 15 under b; below it, d takes 60. */
static const char *cut_paths(void)
{
    return scratch_text(
        "profile.0.0.0",
        "10 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n"
        "\"m\" 1 2 0 100 0\n\"a\" 1 1 10 60 0\n\"b\" 1 1 10 40 0\n\"c\" 2 2 20 80 0\n\"d\" 2 0 60 "
        "60 0\n"
        "\"m => a\" 1 1 10 60 0\n\"m => b\" 1 1 10 40 0\n\"a => c\" 1 1 5 50 0\n\"b => c\" 1 1 15 "
        "30 0\n\"c => d\" 2 0 60 60 0\n"
        "0 aggregates\n");
}

Test(graphs, hiding_keeps_the_exclusive_costs_that_arcs_measured)
{
    assert_near(exclusive(ask("--hide=^m %s", cut_paths()), "a > c", "TIME"), 5);
    const struct answer *tree = ask("--hide=^c %s", cut_paths());
    assert_near(exclusive(tree, "m > a", "TIME"), 15);
    assert_near(inclusive(tree, "m > a > d", "TIME"), 45);
    assert_near(inclusive(tree, "m > b > d", "TIME"), 15);
}

Test(graphs, only_paths_past_the_cut_are_estimates)
{
    const struct answer *tree = ask("%s", cut_paths());
    cr_assert(!row_at(tree, "m > a > c")->estimated);
    cr_assert(row_at(tree, "m > a > c > d")->estimated);
}

Test(graphs, a_line_in_two_procedures_keeps_their_module)
{
    const struct answer *lines =
        ask("--group-by=line %s",
            scratch_text("inlined", "events: Ir\nob=app\nfl=f.h\nfn=a\n7 1\nfn=b\n7 2\n"));
    assert_near(exclusive(lines, "f.h:7", "Ir"), 3);
    cr_assert_str_eq(row_at(lines, "f.h:7")->module, "app");
}

Test(graphs, no_line_exceeds_the_total)
{
    const char *path = scratch_text(
        "over", "events: Ir\nfl=f.c\nfn=main\n1 5\ncfn=f\ncalls=1 1\n1 12\nfn=f\n9 10\n");
    assert_near(inclusive(ask("--group-by=line %s", path), "f.c:1", "Ir"), 15);
}

/* a and b call the hidden h for 30 and 10; h spends 16 itself and 24 in leaf. */
Test(graphs, hiding_reroutes_a_graph_in_proportion)
{
    const char *path = scratch_text(
        "graph",
        "events: Ir\nfl=f.c\nfn=main\n1 2\ncfn=a\ncalls=1 1\n2 31\ncfn=b\ncalls=1 1\n3 10\n"
        "fn=a\n10 1\ncfn=h\ncalls=1 1\n11 30\nfn=b\ncfn=h\ncalls=1 1\n21 10\n"
        "fn=h\n30 16\ncfn=leaf\ncalls=8 1\n31 24\nfn=leaf\n40 24\n");
    const struct answer *tree = ask("--hide=^h$ %s", path);
    assert_near(total(tree, "Ir"), 43);
    assert_near(inclusive(tree, "main > a", "Ir"), 31);
    assert_near(exclusive(tree, "main > a", "Ir"), 13);
    assert_near(inclusive(tree, "main > b > leaf", "Ir"), 6);
    assert_near(calls(tree, "main > b > leaf"), 4);
    cr_assert(row_at(tree, "main > b > leaf")->estimated);
    assert_near(exclusive(ask("--group-by=line --hide=^h$ %s", path), "f.c:11", "Ir"), 12);

    tree = ask("--hide=main|^a$ %s", path);
    assert_near(inclusive(tree, "<hidden>", "Ir"), 3);
    assert_near(inclusive(tree, "h", "Ir"), 30);
    assert_near(exclusive(tree, "h", "Ir"), 12);
    assert_near(inclusive(tree, "b > h", "Ir"), 10);
}

Test(graphs, hiding_keeps_the_marks_of_what_collapsing_estimated)
{
    const char *path =
        scratch_text("graph", "events: Ir\nfn=main\n1 2\ncfn=send\ncalls=1 1\n2 "
                              "31\ncfn=copy\ncalls=1 1\n3 10\ncfn=log\ncalls=1 1\n4 5\n"
                              "fn=send\n10 1\ncfn=copy\ncalls=1 1\n11 30\nfn=log\n20 5\n"
                              "fn=copy\n30 16\ncfn=leaf\ncalls=8 1\n31 24\nfn=leaf\n40 24\n");
    cr_assert(row_at(ask("--view=flat --collapse=send %s", path), "copy")->estimated);
    cr_assert(row_at(ask("--view=flat --collapse=send --hide=log %s", path), "copy")->estimated);
}
