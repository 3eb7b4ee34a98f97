/* The values follow from tests/fixtures/cube/generate. */
#include "base/bytes.h"
#include "base/error.h"
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#define MAIN "heat > main"
#define RELAX MAIN " > solve > relax"
#define REDUCE MAIN " > norm > MPI_Allreduce"

Test(cube, inclusive_and_exclusive_rows_find_their_call_nodes)
{
    const struct answer *answer = ask("cube/ranks");
    cr_assert_str_eq(answer->format, "cube");
    cr_assert_str_eq(answer->metrics.items[0].name, "time");
    assert_near(total(answer, "time"), 60);
    assert_near(inclusive(answer, RELAX, "time"), 36);
    assert_near(exclusive(answer, RELAX, "time"), 28);
    assert_near(exclusive(answer, RELAX " > edge", "time"), 8);
    assert_near(exclusive(answer, MAIN " > norm", "time"), 1);
    assert_near(calls(answer, RELAX), 20);
    assert_near(calls(answer, REDUCE), 10);
}

Test(cube, calls_that_differ_in_a_parameter_are_one_row)
{
    const struct answer *answer = ask("cube/ranks");
    assert_near(row_at(answer, MAIN " > solve")->values[0], 6);
    assert_near(exclusive(answer, MAIN " > solve", "time"), 8);
}

Test(cube, a_region_has_its_paradigm_and_its_place)
{
    const struct answer *answer = ask("cube/ranks");
    cr_assert_str_eq(row_at(answer, "heat")->kind, "entry");
    cr_assert_str_eq(row_at(answer, RELAX)->file, "src/heat.c");
    cr_assert_eq(row_at(answer, RELAX)->line, 40);
    cr_assert_str_eq(row_at(answer, REDUCE)->module, "mpi");
    cr_assert_null(row_at(answer, REDUCE)->file);
    assert_contains(answer->facts, "CUBE: Creator: Score-P 8.4\nCUBE: ranks: 2");
    assert_near(exclusive(ask("--group-by=activity cube/team"), "threading", "time"), 4);
    assert_near(exclusive(ask("--group-by=activity cube/gpu"), "gpu", "time"), 8);
}

Test(cube, ranks_are_in_their_order_and_not_in_that_of_the_columns)
{
    assert_near(exclusive(ask("--thread=0 cube/ranks"), RELAX, "time"), 8);
    assert_near(exclusive(ask("--rank=1 cube/ranks"), RELAX, "time"), 20);
    assert_near(calls(ask("--rank=1 cube/packed"), RELAX " > edge"), 7);
    const struct answer *spread = ask("--imbalance cube/packed");
    assert_near(exclusive(spread, RELAX, "time max"), 20);
    assert_near(inclusive(spread, RELAX, "time min"), 12);
}

Test(cube, extremes_leave_out_who_never_came_and_do_not_add_up)
{
    const struct answer *answer = ask("cube/ranks");
    assert_near(inclusive(answer, RELAX, "min_time"), 0.5);
    assert_near(inclusive(answer, RELAX, "max_time"), 3);
    assert_near(inclusive(answer, RELAX " > edge", "min_time"), 0.25);
    assert_near(exclusive(answer, RELAX, "min_time"), NAN);
    assert_near(total(answer, "max_time"), NAN);
    const struct answer *absent = ask("--rank=0 cube/packed");
    assert_near(inclusive(absent, RELAX " > edge", "min_time"), 0);
    assert_near(inclusive(absent, RELAX " > edge", "max_time"), 0);
}

Test(cube, a_wrapped_counter_is_zero_and_what_is_not_stored_is_left_out)
{
    const struct answer *answer = ask("cube/ranks");
    assert_near(inclusive(answer, MAIN, "bytes_sent"), 80);
    cr_assert_eq(answer->metrics.count, 4);
    assert_contains(answer->caveats, "not plain numbers: speed, sizes\n");
}

Test(cube, byte_order_compression_and_padding_change_nothing)
{
    const char *plain = printed("--report=csv cube/ranks");
    cr_assert_str_eq(printed("--report=csv cube/packed"), plain);
    struct outcome piped = shell(
        "gzip <%s/cube/ranks/profile.cubex | %s --report=csv - 2>/dev/null", FIXTURES, PROGRAM);
    cr_assert_str_eq(piped.output, plain);
}

Test(cube, version_4_0_with_two_roots_and_small_numbers)
{
    const struct answer *answer = ask("cube/old");
    assert_near(total(answer, "time"), 15);
    assert_near(exclusive(answer, "handler", "time"), 4);
    assert_near(exclusive(answer, "main > solve", "time"), 2);
    assert_near(inclusive(answer, "main", "drift"), -3);
    assert_near(inclusive(answer, "handler", "drift"), 5);
}

/* The refusal of a fixture in which one byte is changed, so far behind the start of a text. */
static const char *refusal_with(const char *file, const char *text, size_t behind, char byte)
{
    struct bytes whole;
    cr_assert(
        bytes_map(&whole, keep(format_text("%s/cube/%s", FIXTURES, file)), &(struct error){0}));
    char *copy = keep(duplicate(whole.at, whole.size, 1));
    char *found = memmem(copy, whole.size, text, strlen(text));
    cr_assert_not_null(found, "%s", text);
    found[behind] = byte;
    const char *path = scratch_bytes("bad.cubex", copy, whole.size);
    bytes_unmap(&whole);
    return refusal("%s", path);
}

Test(cube, damage_is_refused_with_its_place_and_cause)
{
    const char *plain = "ranks/profile.cubex";
    assert_contains(refusal_with(plain, "CUBEX.INDEX", 17, 2),
                    "byte 1553: 0.index is of the form 2, which is neither sparse nor dense");
    assert_contains(refusal_with(plain, "CUBEX.INDEX", 11, 7),
                    "0.index has no valid byte order mark");
    assert_contains(refusal_with(plain, "CUBEX.INDEX", 18, 99), "0.index ends inside its list");
    assert_contains(refusal_with(plain, "CUBEX.INDEX", 22, 99), "call node 99 of 8, past the last");
    assert_contains(refusal_with(plain, "CUBEX.INDEX", 22, 5), "out of order");
    assert_contains(refusal_with(plain, "CUBEX.DATA", 0, 'X'), "0.data holds no data");
    assert_contains(refusal_with(plain, "2.data", 529, 0x7f), "holds a value that is out of range");
    assert_contains(refusal_with(plain, "1.data", 257, 'X'), "expected a tar header");
    assert_contains(refusal_with(plain, "calleeId=", 10, '9'),
                    "anchor.xml:21: a call of region 9, which is not defined");
    assert_contains(refusal_with(plain, "location Id=\"1", 13, '0'),
                    "Id 0, which is already in use");
    const char *packed = "packed/summary.cubex";
    assert_contains(refusal_with(packed, "ZCUBEX.DATA", 18, 9), "does not list the 8 rows");
    assert_contains(refusal_with(packed, "ZCUBEX.DATA", 19 + 8 * 24, 0),
                    "row 0 of 0.data does not unpack to 2 values");
}

Test(cube, a_cut_report_cube3_and_two_reports_are_refused)
{
    const char *cut = scratch_text("cut.cubex", "");
    shell("head -c 2048 %s/cube/ranks/profile.cubex >%s", FIXTURES, cut);
    assert_contains(refusal("%s", cut), "byte 2048: truncated: the file ends without its anchor");
    shell("head -c 530 %s/cube/ranks/profile.cubex >%s", FIXTURES, cut);
    assert_contains(refusal("%s", cut), "truncated: the file ends inside 0.data");
    assert_contains(
        refusal("%s", scratch_text("old.cube", "<?xml version=\"1.0\"?>\n<cube version=\"3.0\">")),
        "cube3to4");
    assert_contains(refusal("cube/ranks cube/team"), "--series");
}

Test(cube, what_follows_the_end_of_the_archive_is_ignored)
{
    const char *path = scratch_text("longer.cubex", "");
    double time = total(ask("cube/old"), "time");
    static const char *const endings[] = {"\\n", "\\r\\n", "Job 12 has ended\\n"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        cr_assert_eq(
            shell("(gzip -cdf %s/cube/old/*.cubex*; head -c 1024 /dev/zero; printf '%s') >%s",
                  FIXTURES, endings[i], path)
                .status,
            0);
        assert_near(total(ask("%s", path), "time"), time);
    }
}
