/* What binaries add to perf's samples. tests/fixtures/perf-data/generate tells the values. */
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#include <stdlib.h>

#define CLOCK "cpu-clock:u"
#define MAIN "app > _start > main"
#define SOLVE MAIN " > Grid::solve"
#define ROOT FIXTURES "/perf-data/replay_counts/more/root"
#define APP ROOT "/opt/fixture/app"

Test(perf_binaries, frames_get_names_inlined_calls_and_lines)
{
    const struct answer *tree = ask("perf-data/frame-pointers");
    cr_assert_str_eq(tree->warnings, "");
    assert_near(exclusive(tree, SOLVE " > leaf", CLOCK), 1);
    assert_near(exclusive(tree, SOLVE " > dot > mul", CLOCK), 2);
    assert_near(exclusive(tree, SOLVE, CLOCK), 4);
    assert_near(exclusive(tree, MAIN " > sin@plt", CLOCK), 8);
    const struct answer_row *mul = row_at(tree, SOLVE " > dot > mul");
    cr_assert_str_eq(mul->kind, "inlined");
    cr_assert_str_eq(mul->module, "/opt/fixture/app");

    const struct answer *lines = ask("--view=flat --group-by=line perf-data/frame-pointers");
    assert_near(exclusive(lines, "app.c:30", CLOCK), 1);
    assert_near(exclusive(lines, "vec.h:9", CLOCK), 2);
    assert_near(exclusive(lines, "app.c:20", CLOCK), 4);
    const struct answer_row *dot = row_at(ask("--view=flat perf-data/frame-pointers"), "dot");
    cr_assert_str_eq(dot->file, "/src/vec.h");
    cr_assert_eq(dot->line, 3);
}

Test(perf_binaries, a_call_is_on_the_line_before_its_return_address)
{
    const char *text = printed("--report=text perf-data/frame-pointers");
    assert_contains(text, "11: Grid::solve");
    assert_contains(text, "12: Grid::solve");
    assert_contains(text, "21: dot");
    assert_contains(text, "5: mul");
}

Test(perf_binaries, copied_stacks_are_unwound_on_each_machine)
{
    static const char *const machines[] = {"x86_64", "aarch64", "ppc64le"};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        const struct answer *tree = ask("perf-data/dwarf-%s", machines[i]);
        assert_near(exclusive(tree, SOLVE " > leaf", CLOCK), 1 + 4);
        assert_near(exclusive(tree, SOLVE " > dot > mul", CLOCK), 2);
        assert_near(exclusive(tree, "app > main > Grid::solve", CLOCK), 8);
        assert_contains(tree->warnings,
                        i ? "1 stacks (25.0%) are cut" : "1 stacks (16.7%) are cut");
    }
    assert_near(exclusive(ask("perf-data/dwarf-x86_64"), SOLVE " > cos@plt", CLOCK), 16 + 32);
}

Test(perf_binaries, the_link_register_names_a_caller_only_while_it_holds_the_return_address)
{
    static const char *const cases[] = {"aarch64", "ppc64le", "aarch64/more/nameless-machine",
                                        "ppc64le/more/nameless-machine"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct answer *tree = ask("perf-data/link-%s", cases[i]);
        assert_near(exclusive(tree, SOLVE " > leaf", CLOCK), i % 2 ? 1 + 8 : 1);
        assert_near(exclusive(tree, SOLVE, CLOCK), 2);
        assert_near(exclusive(tree, SOLVE " > [libgone.so]", CLOCK), 4);
    }
}

Test(perf_binaries, the_processors_record_of_calls_replaces_the_users_chain)
{
    assert_near(exclusive(ask("perf-data/branches"), "app > main > Grid::solve > leaf", CLOCK), 1);
    assert_contains(printed("--report=text perf-data/branches"), "22: leaf");
}

Test(perf_binaries, callers_may_come_in_a_later_record_or_never)
{
    const struct answer *tree = ask("--symbols=perf-data/kernel/symbols.txt perf-data/kernel");
    assert_near(exclusive(tree, "app > main > Grid::solve > enter > __fill", CLOCK), 1);
    assert_near(exclusive(tree, "app > main > leaf > enter", CLOCK), 32);
    assert_near(exclusive(tree, "app > enter", CLOCK), 64);
}

Test(perf_binaries, mappings_are_inherited_and_replaced_in_the_order_of_time)
{
    const struct answer *tree = ask("perf-data/tasks");
    assert_near(exclusive(tree, "app > main", CLOCK), 4);
    assert_near(exclusive(tree, "app > main > [libgone.so] > leaf", CLOCK), 32);
    assert_contains(tree->warnings, "/opt/fixture/libgone.so: not found");
}

Test(perf_binaries, another_build_names_nothing_and_perfs_cache_has_the_old_one)
{
    const struct answer *flat = ask("--view=flat perf-data/replay_counts");
    assert_near(exclusive(flat, "[app]", CLOCK), 15);
    assert_contains(flat->warnings, "/opt/fixture/app: rebuilt");

    shell("cp " APP " %s",
          scratch_text(".debug/.build-id/01/02030405060708090a0b0c0d0e0f1011121314/elf", ""));
    setenv("HOME", scratch_folder(), 1);
    assert_near(exclusive(ask("--view=flat perf-data/replay_counts"), "leaf", CLOCK), 1);
}

Test(perf_binaries, without_a_build_id_a_file_must_be_older_than_the_recording)
{
    /* The same number of bytes, for a path that leads to this test's own folder. */
    const char *recording = scratch_text("run", "");
    shell("cd %s && cp " APP " a && LC_ALL=C sed 's,/opt/fixture/app,/proc/self/cwd/a,' " FIXTURES
          "/perf-data/replay_counts/more/rooted > run && touch -t 200101010000 a",
          scratch_folder());
    set_working_folder(scratch_folder());
    assert_near(inclusive(ask("%s", recording), "app > main", CLOCK), 3);
    shell("touch -t 200001010000 %s", recording);
    const struct answer *tree = ask("%s", recording);
    assert_near(inclusive(tree, "app > [a]", CLOCK), 3);
    assert_contains(tree->warnings, "rebuilt");
}

Test(perf_binaries, without_a_build_id_a_file_with_another_inode_names_nothing)
{
    shell("cd %s && cp " APP " a && touch -t 200101010000 a", scratch_folder());
    set_working_folder(scratch_folder());
    const struct answer *tree = ask(FIXTURES "/perf-data/replay_counts/more/other-inode");
    assert_near(exclusive(tree, ":70 > [a]", CLOCK), 1);
    assert_contains(tree->warnings, "on another machine");
}

Test(perf_binaries, a_root_holds_the_binaries_and_the_map_of_compiled_code)
{
    const struct answer *tree = ask("--root=" ROOT " perf-data/replay_counts/more/rooted");
    assert_near(exclusive(tree, "app > main > Lshop;.add (tier 2)", CLOCK), 1);
    assert_near(exclusive(tree, "app > main > [perf-70.map]", CLOCK), 2);
}

#define HEADER(period) "\napp 7 1.5: " #period " " CLOCK ":\n"

Test(perf_binaries, text_gets_its_lines_and_call_sites_from_the_binary)
{
    const char *path = scratch_text(
        "in",
        HEADER(1) "\t2c0 leaf+0x0 (" APP ")\n\t240 main+0x20 (" APP
                  ")\n" HEADER(2) "\t2c4 leaf+0x4 (" APP ")\n\t250 main+0x30 (" APP ")\n" HEADER(
                      4) "\t290 mul+0x30 (inlined)\n\t290 dot+0x30 (inlined)\n"
                         "\t290 solve_impl+0x30 (inlined)\n"
                         "\n   app 7 1.6: 8 " CLOCK ":      55aa00001234 main+0x14 (" APP ")\n");
    const struct answer *lines = ask("--view=flat --group-by=line %s", path);
    assert_near(exclusive(lines, "app.c:30", CLOCK), 3);
    assert_near(exclusive(lines, "vec.h:9", CLOCK), 4);
    assert_near(exclusive(lines, "app.c:11", CLOCK), 8);
    assert_near(inclusive(lines, "app.c:11", CLOCK), 1 + 8);
    assert_near(inclusive(lines, "app.c:12", CLOCK), 2);
    assert_near(inclusive(lines, "app.c:21", CLOCK), 4);
    assert_near(inclusive(lines, "vec.h:5", CLOCK), 4);
    const struct answer *tree = ask("%s", path);
    cr_assert_str_eq(row_at(tree, "app > solve_impl")->module, APP);
}

Test(perf_binaries, text_of_another_build_gets_no_lines)
{
    const char *path =
        scratch_text("in", HEADER(1) "\t2c0 leaf+0x0 (" APP ")\n\t250 main+0x20 (" APP ")\n");
    const struct answer *lines = ask("--view=flat --group-by=line %s", path);
    cr_assert_null(row_at(lines, "app.c:30"));
    assert_contains(lines->caveats, "is not the build that was recorded");
}
