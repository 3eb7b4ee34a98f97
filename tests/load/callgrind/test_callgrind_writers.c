/* The ways of the tools that write Callgrind's format. */
#include "tests/support/ask.h"

#define XDEBUG "version: 1\ncreator: xdebug 3.3.1 (PHP 8.3.0)\nevents: Time Memory\n"
#define CALLGRIND "creator: callgrind-3.22.0\nevents: Ir\n"

static const struct answer *tree_of(const char *text)
{
    return ask("%s", scratch_text("in", text));
}

Test(callgrind_writers, a_call_keeps_its_cost_where_functions_are_left_out)
{
    const struct answer *tree = tree_of("events: T\nfn=top\n1 3\ncfn=lost\ncalls=1 0\n1 500\n");
    assert_near(total(tree, "T"), 3);
    assert_near(inclusive(tree, "top", "T"), 503);
    assert_near(inclusive(tree, "top > lost", "T"), 500);
    assert_contains(tree->caveats, "some calls cost more T than the total");
}

Test(callgrind_writers, the_simulators_few_events_too_many_are_cut_off)
{
    const struct answer *tree =
        tree_of(CALLGRIND "fn=top\n1 3\ncfn=f\ncalls=1 0\n1 92\nfn=f\n1 90\ntotals: 93\n");
    assert_near(inclusive(tree, "top", "Ir"), 93);
    cr_assert_str_empty(tree->caveats);
}

Test(callgrind_writers, freed_memory_neither_caps_a_call_nor_makes_a_root)
{
    const struct answer *tree =
        tree_of(XDEBUG "fn=fill\n1 5 900\nfn=drop\n1 5 -800\nfn={main}\n1 1 0\n"
                       "cfn=fill\ncalls=1 0 0\n2 5 900\ncfn=drop\ncalls=1 0 0\n3 5 -800\n"
                       "summary: 11 0\n");
    assert_near(total(tree, "Memory"), 100);
    assert_near(inclusive(tree, "{main} > fill", "Memory"), 900);

    tree = tree_of(XDEBUG "fn=fill\n1 5 900\nfn={main}\n1 1 0\ncfn=fill\ncalls=1 0 0\n2 5 0\n"
                          "summary: 6 0\n");
    cr_assert_null(row_at(tree, "fill"));
}

Test(callgrind_writers, a_callee_is_found_without_its_object_or_file)
{
    const struct answer *tree = tree_of("events: T\nob=app\nfl=a.c\nfn=top\n"
                                        "cfl=b.c\ncfn=f\ncalls=1 0\n1 4\ncfn=g\ncalls=1 0\n1 2\n"
                                        "cob=lib\ncfn=h\ncalls=1 0\n1 1\n"
                                        "ob=lib\nfl=b.c\nfn=f\n1 4\nfn=g\n1 2\nfn=h\n1 1\n");
    cr_assert_eq(tree->rows.count, 4);
    assert_near(exclusive(tree, "top > f", "T"), 4);
    assert_near(exclusive(tree, "top > g", "T"), 2);
    assert_near(exclusive(tree, "top > h", "T"), 1);
}

Test(callgrind_writers, a_namesake_beside_the_caller_goes_first)
{
    const struct answer *tree = tree_of("events: T\nfl=b.c\nfn=f\n1 9\n"
                                        "fl=a.c\nfn=top\ncfn=f\ncalls=1 0\n1 4\nfn=f\n1 4\n");
    cr_assert_str_eq(row_at(tree, "top > f")->file, "a.c");
    cr_assert_str_empty(tree->warnings);
}

Test(callgrind_writers, no_callee_is_guessed_among_several_or_for_callgrind)
{
    const struct answer *tree = tree_of("events: T\nfl=b.c\nfn=f\n1 9\nfl=c.c\nfn=f\n1 4\n"
                                        "fl=a.c\nfn=top\ncfn=f\ncalls=1 0\n1 4\n");
    assert_contains(tree->warnings, "a call of f does not say which function");
    assert_near(exclusive(tree, "top > f", "T"), 0);

    tree =
        tree_of(CALLGRIND "fl=b.c\nfn=f\n1 9\nfl=a.c\nfn=top\ncfn=f\ncalls=1 0\n1 0\ntotals: 9\n");
    cr_assert_str_eq(row_at(tree, "top > f")->file, "a.c");
}

Test(callgrind_writers, the_contexts_of_pprof_are_one_function)
{
    const struct answer *tree =
        tree_of("events: T\nfn=f\n1 10\nfn=a\ncfn=f [1/2]\ncalls=0 0\n1 7\n"
                "fn=b\ncfn=f [2/2]\ncalls=0 0\n1 3\ncfn=g [1/2]\ncalls=0 0\n1 1\n"
                "fn=g [1/2]\n1 1\nfn=g\n1 5\n");
    assert_near(exclusive(tree, "a > f", "T"), 7);
    assert_near(exclusive(tree, "b > f", "T"), 3);
    assert_near(exclusive(tree, "b > g [1/2]", "T"), 1);
    cr_assert_null(row_at(tree, "f"));
}

Test(callgrind_writers, cachegrind_without_caches_is_cut_without_its_summary)
{
#define COSTS "cmd: ./app\nevents: Ir\nfl=a.c\nfn=f\n1 4\n"
    cr_assert_str_empty(tree_of(COSTS "summary: 4")->warnings);
    assert_contains(tree_of(COSTS)->warnings, "in:5: the file is truncated");
    assert_near(total(tree_of(COSTS "2 12"), "Ir"), 4);
    cr_assert_str_empty(tree_of(COSTS "cfn=g\ncalls=1 0\n1 0\n")->warnings);
    cr_assert_str_empty(tree_of("pid: 3\n" COSTS)->warnings);
}

Test(callgrind_writers, xdebug_is_cut_without_its_summary)
{
    assert_contains(tree_of(XDEBUG "fn=f\n1 4 0\n")->warnings, "truncated");
    assert_contains(tree_of("version: 0.9.6\nevents: Time\nfn=f\n1 4\n")->warnings, "truncated");
    const struct answer *old = tree_of(XDEBUG "fn={main}\n\nsummary: 4\n\n0 4");
    cr_assert_str_empty(old->warnings);
    assert_near(total(old, "Time"), 4);
}
