/* The values follow from tests/fixtures/pstats/generate. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

Test(pstats, times_are_as_stored_and_recursion_counts_once)
{
    const struct answer *flat = ask("--view=flat pstats/one");
    cr_assert_str_eq(flat->format, "pstats");
    assert_near(total(flat, "time"), 11.5);
    assert_near(inclusive(flat, "fib", "time"), 2);
    assert_near(calls(flat, "fib"), 8589934592.0);
    assert_near(exclusive(flat, "relax", "time"), 3);
    cr_assert_str_eq(row_at(flat, "dot")->module, "numpy");
    cr_assert_str_eq(row_at(flat, "<built-in method time.sleep>")->module, "builtins");
    cr_assert_eq(row_at(flat, "relax")->line, 12);
}

Test(pstats, a_call_costs_what_was_measured_and_not_its_share_of_the_calls)
{
    assert_near(inclusive(ask("--view=callers pstats/one"), "dot > relax", "time"), 4);
    assert_near(inclusive(ask("pstats/one"), "main > dot", "time"), 1);
    assert_near(exclusive(ask("--view=flat --hide=dot pstats/one"), "relax", "time"), 7);
}

Test(pstats, a_built_in_function_that_waits_is_no_computation)
{
    const struct answer *flat = ask("--view=flat --group-by=activity pstats/one");
    assert_near(exclusive(flat, "idle", "time"), 1);
    assert_near(exclusive(flat, "compute", "time"), 10.5);
}

Test(pstats, files_are_ranks)
{
    assert_near(total(ask("pstats/ranks"), "time"), 27);
    assert_near(exclusive(ask("--view=flat --imbalance pstats/ranks"), "relax", "time imbalance"),
                2);
    assert_near(exclusive(ask("--view=flat --hide=dot --rank=1 pstats/ranks"), "relax", "time"),
                11);
}

Test(pstats, a_cut_file_keeps_its_whole_functions)
{
    shell("head -c -10 " FIXTURES "/pstats/one/app.prof >%s/cut", scratch_folder());
    const struct answer *flat = ask("--view=flat %s/cut", scratch_folder());
    assert_contains(flat->warnings, "truncated; only its first 4 functions");
    assert_near(inclusive(flat, "main", "time"), 11.5);
    assert_near(exclusive(flat, "dot", "time"), 5);
}

#define KEY                                                                                        \
    "{)\3z\1"                                                                                      \
    "ai\1\0\0\0z\1"                                                                                \
    "f"
#define REFUSAL(bytes) refusal("%s", scratch_bytes("in", bytes, sizeof(bytes) - 1))

Test(pstats, damage_is_refused_with_its_byte)
{
    assert_contains(REFUSAL(KEY), "byte 14: truncated");
    assert_contains(REFUSAL(KEY "r\7\0\0\0"), "byte 14: damaged: a reference");
    assert_contains(REFUSAL(KEY ")\1)\1)\1)\1"), "nested deeper");
    assert_contains(REFUSAL(KEY "z\1x0"), "neither a function's name nor its costs");
    assert_contains(REFUSAL(KEY "c"), "use cProfile");
}
