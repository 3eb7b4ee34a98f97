/* Costs by instruction, in reports and in their pane. */
#include "tests/support/screen.h"
#include "tests/support/shell.h"

#include <stdlib.h>

#define CLOCK "cpu-clock:u"

TestSuite(instructions, .fini = screen_close);

static const char program[] = "\t.file 1 \"dot.c\"\n"
                              "\t.globl _start\n"
                              "\t.type _start, @function\n"
                              "_start:\t.loc 1 1\n"
                              "\txor %eax, %eax\n" /* 0x401000 */
                              "1:\t.loc 1 2\n"
                              "\tvmulpd (%rdi), %ymm0, %ymm1\n" /* 0x401002 */
                              "\taddsd %xmm1, %xmm2\n"          /* 0x401006 */
                              "\t.loc 1 1\n"
                              "\tdec %ecx\n" /* 0x40100a */
                              "\tjne 1b\n"   /* 0x40100c */
                              "\tret\n"
                              "\t.size _start, . - _start\n";

static void build_and_dump(const char *costs)
{
    set_working_folder(scratch_folder());
    scratch_text("dot.s", program);
    scratch_text("dot.c", "for (;;)\n\tsum += a * b;\n");
    if (shell("cd %s && cc -g -nostdlib -static -no-pie -Wl,-Ttext=0x401000 -o dot dot.s 2>&1 && "
              "objdump -d dot",
              scratch_folder())
            .status)
        cr_skip_test("there are no tools for x86-64 here");
    scratch_text("dump", keep(format_text("# callgrind format\npositions: instr line\nevents: Ir\n"
                                          "ob=%s/dot\nfl=dot.c\nfn=_start\n%s",
                                          scratch_folder(), costs)));
}

static const char costs[] = "0x401000 1 1\n+2 2 60\n+4 2 30\n+4 1 9\n";

#ifdef HAVE_ELFUTILS
Test(instructions, the_pane_has_costs_source_lines_and_the_loop)
{
    build_and_dump(costs);
    screen_open("dump");
    press("a");
    assert_shows(" _start: 60.0% of its cost is on vector instructions, 256 bits wide.\n"
                 "                       dot.c:1  for (;;)\n"
                 "         1   1.0% _    401000  xor %eax,%eax\n"
                 "                       dot.c:2  sum += a * b;\n"
                 ">       60  60.0% #  / 401002  vmulpd (%rdi),%ymm0,%ymm1\n"
                 "        30  30.0% o  | 401006  addsd %xmm1,%xmm2\n"
                 "                     | dot.c:1  for (;;)\n"
                 "         9   9.0% _  | 40100a  dec %ecx\n"
                 "                     \\ 40100c  jne 401002 <_start+0x2>\n");
    press("} }");
    assert_shows(">        9");
    press("} }");
    assert_shows(">       60");
    press("{");
    assert_shows(">        1");
}

Test(instructions, the_vector_share_is_that_of_the_selected_row)
{
    build_and_dump(costs);
    screen_open("--group-by=line dump");
    press("a");
    assert_shows("dot.c:2: 66.7% of its cost is on vector instructions");
    press("Tab Down");
    assert_shows("dot.c:1: None of its cost is on vector instructions");
}

Test(instructions, addresses_inside_instructions_are_of_another_build)
{
    build_and_dump("0x401001 1 1\n+2 2 60\n+4 2 30\n");
    const struct answer *rows = ask("--group-by=instruction dump");
    assert_near(exclusive(rows, "0x401003", "Ir"), 60);
    assert_contains(rows->warnings, "not the build that was measured");
}

Test(instructions, perf_keeps_those_of_a_hidden_inlined_call)
{
    const char *listed = printed(
        "--group-by=instruction --report=json --hide=^(mul|leaf)$ perf-data/frame-pointers");
    assert_contains(listed, "\"file\": \"/src/vec.h\", \"line\": 9, \"address\": \"0x129");
    const struct answer *rows =
        ask("--group-by=instruction --hide=^(mul|leaf)$ perf-data/frame-pointers");
    assert_near(exclusive(rows, "Grid::solve", CLOCK), 1);
    cr_assert_null(row_at(rows, "dot"));
}

Test(instructions, the_pane_of_an_inlined_call_is_that_of_its_host)
{
    screen_open("--focus=^dot$ perf-data/frame-pointers");
    press("a");
    assert_shows("Grid::solve, instructions' own cost");
    assert_shows("vec.h:9\n> 2.000 ns");
}
#endif

Test(instructions, rows_have_their_text_and_address)
{
    build_and_dump(costs);
    const struct answer *rows = ask("--group-by=instruction dump");
    assert_near(exclusive(rows, "vmulpd (%rdi),%ymm0,%ymm1", "Ir"), 60);
    cr_assert_str_eq(rows->rows.items->kind, "instruction");
    cr_assert_eq(rows->rows.items->line, 2);
    cr_assert_eq(rows->rows.count, 4);
    assert_contains(printed("--group-by=instruction --report=csv dump"), ",60,60,false,0x401002\n");
    assert_contains(printed("--group-by=instruction --report dump"),
                    "401006: addsd %xmm1,%xmm2 in _start");
}

Test(instructions, ranks_and_a_baseline_have_their_own)
{
    build_and_dump("0x401002 2 5\n");
    cr_assert_eq(shell("cd %s && mv dump old", scratch_folder()).status, 0);
    build_and_dump(costs);
    cr_assert_eq(shell("cd %s && touch old", scratch_folder()).status, 0);
    const char *name = "vmulpd (%rdi),%ymm0,%ymm1";
    assert_near(exclusive(ask("--group-by=instruction --baseline=old dump"), name, "Ir change"),
                55);
    assert_near(exclusive(ask("--group-by=instruction --rank=1 dump old"), name, "Ir"), 5);
    assert_near(exclusive(ask("--group-by=instruction --imbalance dump old"), name, "Ir max"), 60);
}

Test(instructions, without_objdump_there_are_addresses_and_the_reason)
{
    build_and_dump(costs);
    setenv("PATH", scratch_folder(), 1);
    screen_open("dump");
    press("a");
    assert_shows("Addresses only: objdump, of binutils, is not on the PATH.");
    assert_shows(">       60  60.0% #    401002\n");
}

Test(instructions, a_binary_that_is_newer_or_gone_is_not_read)
{
    build_and_dump(costs);
    cr_assert_eq(shell("cd %s && touch -d yesterday dump", scratch_folder()).status, 0);
    assert_contains(ask("--group-by=instruction dump")->warnings, "dot was rebuilt");
    assert_contains(ask("--group-by=instruction --root=/nowhere dump")->warnings,
                    "dot is not found");
}

Test(instructions, a_profile_without_any_says_how_to_get_them)
{
    screen_open("callgrind/threads");
    press("a");
    assert_shows("--dump-instr=yes");
    assert_contains(printed("--group-by=instruction --report callgrind/threads"),
                    "[no instruction]");
}
