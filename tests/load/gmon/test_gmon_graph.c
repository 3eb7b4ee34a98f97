/* How time moves up a graph that only knows its calls. */
#include "tests/support/gmon_support.h"

#include <stdio.h>

enum { START = 0x1000, PROCEDURE_BYTES = 64 };

/* Procedures p0, p1 and so on, with one second each. */
static gmon_file start_graph(unsigned procedures)
{
    FILE *listing = fopen(scratch_text("listing", ""), "w");
    cr_assert_not_null(listing);
    gmon_file file = gmon_start(1);
    gmon_put_histogram(&file, START, START + procedures * PROCEDURE_BYTES, procedures, 1,
                       "seconds");
    for (unsigned i = 0; i < procedures; i++) {
        fprintf(listing, "%016x T p%u\n", START + i * PROCEDURE_BYTES, i);
        gmon_put(&file, 1, 2);
    }
    fclose(listing);
    return file;
}

static void call(gmon_file *file, unsigned caller, unsigned callee, uint32_t count)
{
    gmon_put_arc(file, START + caller * PROCEDURE_BYTES + 16, START + callee * PROCEDURE_BYTES + 8,
                 count);
}

static const struct answer *view(const char *options)
{
    return ask("%s --symbols=%s/listing %s", options, scratch_folder(), scratch_folder());
}

static double exclusive_sum(const struct answer *answer)
{
    double sum = 0;
    array_each (row, &answer->rows)
        sum += isnan(row->values[2]) ? 0 : row->values[2];
    return sum;
}

/* p0 enters the cycle of p1 and p2 three times at p1, and p4 once at p2. p2 also calls p3. */
static void save_cycle(void)
{
    gmon_file file = start_graph(5);
    call(&file, 0, 1, 3);
    call(&file, 4, 2, 1);
    call(&file, 1, 2, 10);
    call(&file, 2, 1, 20);
    call(&file, 2, 3, 5);
    call(&file, 3, 3, 50);
    gmon_save(&file, "gmon.out");
}

Test(gmon_graph, a_member_of_a_cycle_gets_the_cycle_for_its_part_of_the_entries)
{
    save_cycle();
    const struct answer *flat = view("--view=flat");
    assert_near(inclusive(flat, "p0", "time"), 1 + 0.75 * 3);
    assert_near(inclusive(flat, "p4", "time"), 1 + 0.25 * 3);
    assert_near(inclusive(flat, "p1", "time"), 0.75 * 3 + 0.25 * 1);
    assert_near(inclusive(flat, "p2", "time"), 0.25 * 3 + 0.75 * 2);
    assert_near(calls(flat, "p1"), 23);
    assert_near(calls(flat, "p3"), 5);
    cr_assert(row_at(flat, "p1")->estimated);
    cr_assert_not(row_at(flat, "p3")->estimated);
}

Test(gmon_graph, recursive_calls_are_rows_with_their_count)
{
    save_cycle();
    const struct answer *callers = view("--view=callers");
    assert_near(calls(callers, "p3 > p3"), 50);
    assert_near(calls(callers, "p1 > p2"), 20);
    assert_near(inclusive(callers, "p1 > p0", "time"), 2.25);
}

Test(gmon_graph, the_unfolded_tree_adds_up_to_the_total)
{
    save_cycle();
    const struct answer *tree = view("--view=tree");
    assert_near(inclusive(tree, "p0", "time") + inclusive(tree, "p4", "time"), 5);
    assert_near(exclusive_sum(tree), 5);
    cr_assert_str_eq(row_at(tree, "p0 > <cycle 1>")->kind, "cycle");
    assert_near(inclusive(tree, "p0 > <cycle 1> > p2 > p3", "time"), 0.75);
}

Test(gmon_graph, a_cycle_that_nothing_enters_and_an_arc_of_no_calls_leave_roots)
{
    gmon_file file = start_graph(3);
    call(&file, 0, 1, 1);
    call(&file, 1, 0, 1);
    call(&file, 1, 2, 0);
    gmon_save(&file, "gmon.out");
    const struct answer *tree = view("--view=tree");
    assert_near(inclusive(tree, "<cycle 1>", "time"), 2);
    assert_near(inclusive(tree, "p2", "time"), 1);
    assert_near(exclusive_sum(tree), 3);
}

Test(gmon_graph, a_graph_whose_tree_is_exponential_is_unfolded_in_part)
{
    enum { LEVELS = 60 };
    gmon_file file = start_graph(2 * LEVELS);
    for (unsigned caller = 0; caller < 2 * LEVELS - 2; caller++) {
        call(&file, caller, caller / 2 * 2 + 2, 1);
        call(&file, caller, caller / 2 * 2 + 3, 1);
    }
    gmon_save(&file, "gmon.out");
    const struct answer *tree = view("--view=tree");
    cr_assert(tree->rows.count > 1000 && tree->rows.count <= 50010, "%zu", tree->rows.count);
    assert_near(inclusive(tree, "p0", "time"), LEVELS);
    assert_near(inclusive(tree, "p0 > p3 > p4", "time"), (LEVELS - 2) / 4.0);
}

enum { CHAIN = 100000 };

static gmon_file start_chain(void)
{
    gmon_file file = start_graph(CHAIN + 1);
    for (unsigned caller = 0; caller < CHAIN; caller++)
        call(&file, caller, caller + 1, 1);
    return file;
}

Test(gmon_graph, a_very_long_chain_is_solved)
{
    gmon_file file = start_chain();
    gmon_save(&file, "gmon.out");
    assert_near(inclusive(view("--depth=2"), "p0 > p1 > p2", "time"), CHAIN - 1);
}

Test(gmon_graph, a_very_long_cycle_is_solved)
{
    gmon_file file = start_chain();
    call(&file, CHAIN, 1, 1);
    gmon_save(&file, "gmon.out");
    assert_near(inclusive(view("--depth=1"), "p0 > <cycle 1>", "time"), CHAIN);
}
