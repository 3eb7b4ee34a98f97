/* The fields that `perf script -F` can add, in the columns that perf gives them. */
#include "tests/support/ask.h"

#define LONE "             app     7 [001]     1.000001:          5 cycles: "
#define OPENING "app     7     1.000001:          5 cycles: "
#define DOT "     55d000001197 dot+0x19 (/opt/app)"
#define STACK "\n\t            1190 dot+0x10 (/opt/app)\n\t            1200 main+0x8 (/opt/app)\n"
#define SOURCE "      1e05080021 |OP LOAD|LVL L3 hit|SNP N/A|TLB N/A|LCK N/A|BLK  N/A"

static const struct answer *tree_of(const char *text)
{
    return ask("%s", scratch_text("in", text));
}

static const char *const before_instruction[] = {
    "",
    "               0",
    "    7f2000001000 [unknown] (//anon)",
    "    550000004040 table+0x8 (/opt/app)",
    SOURCE,
    ("          700d36" SOURCE "             318              12"),
    "  jcc                   ",
    " /user.slice/job7",
};

static const char *const after_instruction[] = {
    "",
    " ABI:2    AX:0x0    SP:0x7ffd8fcc26a8 ",
    " ilen: 3 insn: 48 31 c2",
    " insn:",
    " 0x401136/0x401120/P/-/-/1  0x401140/0x401100/M/-/-/9 ",
    "       1a2b3c4d5",
    "       1a2b3c4d5 2M 4K",
    " N/A 4K",
    " \t IPC: 0.50 (10/20) ",
};

Test(stacks_fields, the_instruction_is_found_between_any_fields)
{
    static const char *const instructions[] = {DOT, "     55d000001197 dot+0x19",
                                               "     55d000001197 dot"};
    for (size_t b = 0; b < COUNT_OF(before_instruction); b++)
        for (size_t a = 0; a < COUNT_OF(after_instruction); a++)
            for (size_t i = strstr(before_instruction[b], "(/") ? 2 : 0; i < 3; i++) {
                const char *instruction = instructions[2 - i];
                char *line = keep(format_text(LONE "%s%s%s\n", before_instruction[b], instruction,
                                              after_instruction[a]));
                const struct answer *tree = tree_of(line);
                cr_assert_not_null(row_at(tree, "app > dot"), "%s", line);
                assert_near(exclusive(tree, "app > dot", "cycles"), 5);
                cr_assert_str_eq(tree->warnings, "", "%s", line);
            }
}

Test(stacks_fields, the_fields_around_a_stack_are_no_frames)
{
    for (size_t b = 0; b < COUNT_OF(before_instruction) - 2; b++)
        for (size_t a = 0; a < COUNT_OF(after_instruction); a++) {
            char *sample = keep(format_text(OPENING "%s" STACK "%s\n|12       sum += x;\n",
                                            before_instruction[b], after_instruction[a]));
            const struct answer *tree = tree_of(keep(format_text("%s%s", sample, sample)));
            cr_assert_eq(tree->rows.count, 3, "%s", sample);
            assert_near(exclusive(tree, "app > main > dot", "cycles"), 10);
            cr_assert_str_eq(tree->warnings, "", "%s", sample);
        }
}

Test(stacks_fields, a_source_line_may_be_followed_by_fields)
{
    const char *path = scratch_text("in", LONE DOT "\n  app.c:254 insn: c3\n");
    assert_near(exclusive(ask("--view=flat --group-by=line %s", path), "app.c:254", "cycles"), 5);
}

Test(stacks_fields, the_time_of_day_is_no_part_of_the_command)
{
    const struct answer *tree =
        tree_of("app 7 [001] U     2026-12-25 20:21:18.299403   848.242224:  5 cycles: " STACK);
    assert_near(inclusive(tree, "app > main", "cycles"), 5);
    tree = tree_of("app 7 2026-12-25 20:21:18.299403          5 cycles: " STACK);
    assert_near(inclusive(tree, "app > main", "cycles"), 5);
}

Test(stacks_fields, events_with_many_colons_or_none)
{
    assert_near(exclusive(tree_of("  app 7 1.5: 3 mem:0x404018:w: " DOT "\n"), "app > dot",
                          "mem:0x404018:w"),
                3);
    assert_near(exclusive(tree_of("  app 7 1.5: 3 INST_RETIRED:ANY: " DOT "\n"), "app > dot",
                          "INST_RETIRED:ANY"),
                3);
    assert_near(exclusive(tree_of("  app 7 1.5: irq:entry: 12 add name=a\n"), "app", "irq:entry"),
                1);
    assert_near(inclusive(tree_of("app\t7\t1.5:\t900 cycles" STACK), "app > main", "cycles"), 900);
    cr_assert_str_eq(tree_of("app 7 1.5: 9 offcpu-time: " STACK)->metrics.items->unit,
                     "nanoseconds");
}

Test(stacks_fields, a_command_may_start_with_a_hash)
{
    const struct answer *tree = tree_of("# CPU 0: Core ID 0\n#1 oven 8 1.5: 4 cycles: " STACK
                                        "\n#1 oven 8 1.6: 2 cycles: " STACK);
    assert_near(exclusive(tree, "#1 oven > main > dot", "cycles"), 6);
    cr_assert_str_eq(tree->warnings, "");
}

Test(stacks_fields, a_metric_line_is_no_sample)
{
    const struct answer *tree = tree_of(LONE DOT "\n app 7 1.000001: \tmetric:    0.50  IPC\n");
    cr_assert_eq(tree->metrics.count, 1);
}

Test(stacks_fields, a_field_that_is_not_understood_is_told)
{
    const struct answer *tree = tree_of(LONE DOT "\n" LONE "what is this\n");
    assert_near(total(tree, "cycles"), 10);
    assert_contains(tree->warnings, "in:2: the end of this line is not understood");
}

Test(stacks_fields, names_that_perf_left_mangled_are_demangled)
{
    const struct answer *tree = tree_of(OPENING "\n\t1300 _ZN4Mesh6refineEd+0x44 (/opt/app)\n");
    assert_near(exclusive(tree, "app > Mesh::refine(double)", "cycles"), 5);
}

Test(stacks_fields, an_inlined_frame_takes_the_module_that_other_samples_point_to)
{
    const struct answer *tree = tree_of(
        OPENING "\n\t70310 sine+0x10 (/lib/libm.so)\n\t1210 main+0x10 (/opt/app)\n\n" OPENING
                "\n\t70810 cosine+0x10 (inlined)\n\t1220 step+0x20 (inlined)\n\n" OPENING
                "\n\t1500 far+0x10 (inlined)\n\n" OPENING "\n\t90000 away+0x10 (inlined)\n");
    cr_assert_str_eq(row_at(tree, "app > step")->module, "/opt/app");
    cr_assert_str_eq(row_at(tree, "app > step > cosine")->module, "/lib/libm.so");
    cr_assert_null(row_at(tree, "app > far")->module);
    cr_assert_null(row_at(tree, "app > away")->module);
    assert_contains(tree->warnings, "50.0% of the cost is in (inlined) frames");
}

static const struct answer *listed_by(const char *listing)
{
    const char *text = OPENING "\n\t1150 [unknown] (/opt/libv.so)\n\t1210 [unknown] (/opt/app)\n";
    return ask("--symbols=%s %s", scratch_text("names", listing), scratch_text("in", text));
}

Test(stacks_fields, a_listing_names_one_module)
{
    const struct answer *tree = listed_by("1100 T idle\n1200 T main\n1300 T _fini\n");
    assert_near(exclusive(tree, "app > main > [libv.so]", "cycles"), 5);
    tree = listed_by("401100 T idle\n401200 T main\n401300 T _fini\n");
    assert_near(exclusive(tree, "app > main > [libv.so]", "cycles"), 5);
    tree = listed_by("1100 T scale\n1200 T shift\n1300 T _fini\n");
    assert_near(exclusive(tree, "app > [app] > scale", "cycles"), 5);
    tree = listed_by("1100 T per_cpu\nffffffff81000000 T _stext\n");
    assert_near(exclusive(tree, "app > [app] > [libv.so]", "cycles"), 5);
}
