#include "tests/support/ask.h"

static const struct answer *tree_of(const char *text)
{
    return ask("%s", scratch_text("in", text));
}

Test(stacks_folded, equal_stacks_add_up)
{
    const struct answer *tree = ask("stacks/folded");
    cr_assert_str_eq(tree->format, "stacks");
    cr_assert_str_eq(tree->warnings, "");
    cr_assert_eq(tree->threads, 1);
    assert_near(total(tree, "samples"), 88.5);
    assert_near(exclusive(tree, "app > main > solve > dot", "samples"), 30);
    assert_near(exclusive(tree, "app > main > solve", "samples"), 2.5);
    assert_near(inclusive(tree, "app > main", "samples"), 80.5);
    assert_near(calls(tree, "app"), NAN);
    cr_assert_str_eq(row_at(tree, "app")->kind, "procedure");
}

Test(stacks_folded, recursion_counts_once)
{
    assert_near(inclusive(ask("--view=flat stacks/folded"), "solve", "samples"), 72.5);
}

Test(stacks_folded, marks_become_modules_and_the_rest_stays)
{
    const struct answer *flat = ask("--view=flat stacks/folded");
    cr_assert_str_eq(row_at(flat, "sys_read")->module, "[kernel]");
    cr_assert_str_eq(row_at(flat, "Interpreter")->module, "[jit]");
    cr_assert_null(row_at(flat, "get")->module);
    assert_near(exclusive(flat, "try_to_wake_up", "samples"), 1);
    assert_near(exclusive(flat, "f", "samples"), 7);
    assert_near(exclusive(flat, "worker 2", "samples"), 3);
}

Test(stacks_folded, two_weights_on_every_line_are_before_and_after)
{
    const struct answer *tree = ask("stacks/differential");
    assert_near(total(tree, "before"), 31);
    assert_near(total(tree, "after"), 16);
    assert_near(exclusive(tree, "main > worker 2", "after"), 4);
}

Test(stacks_folded, a_late_single_weight_keeps_the_numbers_in_the_names)
{
    const struct answer *tree = tree_of("main;worker 1 5\nmain;worker 2 6\nmain 1\n");
    assert_near(exclusive(tree, "main > worker 1", "samples"), 5);
    assert_near(total(tree, "samples"), 12);
}

Test(stacks_folded, a_name_that_begins_like_the_previous_one_is_another)
{
    const struct answer *tree = tree_of("a;b;x 1\na;bc;x 2\na;b;x;y 4\na;x 8\na;b;x 16\n");
    assert_near(inclusive(tree, "a > b > x", "samples"), 21);
    assert_near(inclusive(tree, "a > bc > x", "samples"), 2);
    assert_near(inclusive(tree, "a > x", "samples"), 8);
}

Test(stacks_folded, large_weights_and_empty_frames)
{
    const struct answer *tree = tree_of("a;;b 5000000000\n 3\na;c;\t2e3\n");
    assert_near(exclusive(tree, "a > [unknown] > b", "samples"), 5e9);
    assert_near(exclusive(tree, "[unknown]", "samples"), 3);
    assert_near(exclusive(tree, "a > c", "samples"), 2000);
}

Test(stacks_folded, saved_with_a_mark_returns_and_no_final_newline)
{
    const struct answer *tree = tree_of("\xef\xbb\xbfmain;f 2 \r\n\r\nmain 3");
    cr_assert_str_eq(tree->warnings, "");
    assert_near(inclusive(tree, "main", "samples"), 5);
}

Test(stacks_folded, lines_without_a_weight_are_told_once)
{
    const struct answer *tree = tree_of("Job started\na;b 2\na;c nan\na;d -1\na;e 1e300\na 1\n");
    assert_near(total(tree, "samples"), 3);
    assert_contains(tree->warnings,
                    "in:1: skipped a line that is not a stack with a weight, and 3");
}

Test(stacks_folded, a_cut_file_opens_with_a_warning)
{
    const struct answer *tree = tree_of("a;b 2\na;c");
    assert_near(total(tree, "samples"), 2);
    assert_contains(tree->warnings, "in:2: the file is truncated");
}

Test(stacks_folded, other_text_is_an_unknown_format)
{
    static const char *const texts[] = {
        "Dear all,\nthe machine is down until May 12\nand then it is back.\n",
        "int main(void)\n{\n    int a = 1; return a; // 1\n}\n",
        "1 2 3\n4 5 6\n",
        "name;count\nsolve;3\n",
        "main;solve\nmain;read\n",
        "0000000000001040 T _start\n0000000000001130 T main\n",
        "Release 1.2: adds a thing\n",
        "# only a comment 1\n",
        "x 5 a.out\ns 4 main\nt 1 0\na 20 1\n+ 0\n+ 1\n- 0\n+ 0\nc 1a\n",
        "step 1 energy 3.5\nstep 2 energy 3.25\n",
        "residual 0.5\nresidual 0.25\nresidual 0.125\n",
        "Nodes: 4\nTasks: 128\n",
        "cutoff 4\nsteps 200\nunits metal\n",
        "# settings\ncutoff 4.67\nsteps 200\n",
        "steps 200\nrestart 0\n",
        "; a molecule\n[ atoms ]\n;O 0.0 0.0\n;H1 0.58 0.75\n",
        "nx = 100\nny = 200\n",
        "1;2;3 4\n5;6;7 8\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(refusal("%s", scratch_text("in", texts[i])), "unknown format");
    assert_contains(refusal("%s", scratch_bytes("in", "a 1\n\0\1\2", 7)), "unknown format");
}

static const char *stack_of_depth(size_t depth)
{
    char *text = allocate(4 * depth + 4, 1);
    char *at = text;
    for (size_t i = 0; i < depth; i++)
        at = stpcpy(at, "fib;");
    stpcpy(at - 1, " 7\n");
    const char *path = scratch_text("deep", text);
    free(text);
    return path;
}

Test(stacks_folded, a_deep_stack_opens_and_a_deeper_one_names_the_limit)
{
    assert_near(inclusive(ask("--view=flat %s", stack_of_depth(100000)), "fib", "samples"), 7);
    assert_contains(refusal("%s", stack_of_depth(1000001)), "limit of 1000000 levels");
}

Test(stacks_folded, lines_that_end_in_a_return_alone_are_refused)
{
    assert_contains(refusal("%s", scratch_text("in", "a;b 1\ra;c 2\r")), "in:1: lines end in CR");
    assert_contains(refusal("%s", scratch_text("in", "# x\ra;c 2\r")), "in: lines end in CR");
}

Test(stacks_folded, a_cut_gzip_stream_loses_only_its_torn_line)
{
    /* A gzip header and a stored block that announces 64 bytes. */
    static const char packed[] = "\x1f\x8b\x08\0\0\0\0\0\0\x03\x01\x40\0\xbf\xff"
                                 "a;b 2\na;c 3";
    const struct answer *tree = ask("%s", scratch_bytes("in", packed, sizeof packed - 1));
    assert_near(total(tree, "samples"), 2);
    assert_contains(tree->warnings, "in:2: the file is truncated");
}

Test(stacks_folded, a_stack_may_start_with_a_hash_and_a_comment_may_end_in_a_number)
{
    const struct answer *tree = tree_of("# version 2\n#columns 80\n#1 oven;bake 3\n#2 oven 4\n");
    assert_near(exclusive(tree, "#1 oven > bake", "samples"), 3);
    assert_near(total(tree, "samples"), 7);
}

Test(stacks_folded, the_tiers_of_a_java_method_are_one_procedure)
{
    const struct answer *flat =
        ask("--view=flat %s", scratch_text("in", "run_[0];f_[0] 1\nrun_[1];f_[j] 2\n"));
    cr_assert_eq(flat->rows.count, 2);
    assert_near(exclusive(flat, "f", "samples"), 3);
}

Test(stacks_folded, a_banner_that_ends_in_a_number_is_no_stack)
{
    const struct answer *tree =
        tree_of("Starting job 4821337\nNodes: 4\nThu Mar 5 10:00:00 UTC 2026\n"
                "GC thread 2\nGC thread;mark 3\nWeb Content 5\nidle 7\n"
                "slurmstepd: error in job 4821337\nmain;io 100\nExit code 1\n");
    assert_near(total(tree, "samples"), 117);
    assert_near(exclusive(tree, "GC thread", "samples"), 2);
    assert_near(exclusive(tree, "Web Content", "samples"), 5);
    assert_contains(tree->warnings,
                    "in:1: skipped a line that is not a stack with a weight, and 4");
    assert_near(total(tree_of("Starting job 4821337\nmain;f 1 2\nmain 3 4\n"), "after"), 6);
}

Test(stacks_folded, procedures_without_callers_are_stacks)
{
    assert_near(total(tree_of("solve 9\noperator new(unsigned long) 1\n"), "samples"), 10);
    assert_near(total(ask("%s", scratch_text("flat.folded", "solve 9\nmain loop 1\n")), "samples"),
                10);
}

Test(stacks_folded, the_lines_of_a_python_function_are_one_procedure)
{
    const char *path = scratch_text("in", "<module> (app.py:20);relax (app.py:7) 5\n"
                                          "<module> (app.py:21);relax (app.py:8) 3\n"
                                          "<module> (app.py:21);relax (app.py) 1\n"
                                          "<module> (app.py:21);relax (lib/grid.py:7) 2\n");
    const struct answer *flat = ask("--view=flat %s", path);
    cr_assert_eq(flat->rows.count, 3);
    cr_assert_str_eq(flat->rows.items->name, "relax");
    cr_assert_str_eq(flat->rows.items->file, "app.py");
    assert_near(flat->rows.items->values[2], 9);
    assert_near(exclusive(ask("--view=flat --group-by=line %s", path), "app.py:8", "samples"), 3);
}
