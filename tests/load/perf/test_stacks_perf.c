#include "tests/support/ask.h"

#include <stdio.h>

#define HEADER "app 7 1.000001: 5 cycles: \n"
#define FRAMES "\t1190 dot+0x10 (/opt/app)\n\t1200 main+0x8 (/opt/app)\n"

static const struct answer *tree_of(const char *text)
{
    return ask("%s", scratch_text("in", text));
}

Test(stacks_perf, samples_weigh_their_period)
{
    const struct answer *tree = ask("stacks/perf");
    cr_assert_str_eq(tree->format, "stacks");
    cr_assert_str_eq(tree->warnings, "");
    cr_assert_eq(tree->metrics.count, 2);
    assert_near(total(tree, "cycles:u"), 1950);
    assert_near(inclusive(tree, "app > main", "cycles:u"), 1600);
    assert_near(exclusive(tree, "app > main > solve", "cycles:u"), 400);
    assert_near(exclusive(tree, "app > main > solve > solve > dot", "cycles:u"), 1000);
    assert_near(inclusive(ask("--view=flat stacks/perf"), "solve", "cycles:u"), 1400);
    assert_contains(tree->facts, "perf: hostname: node7");
}

Test(stacks_perf, commands_are_roots_whatever_they_look_like)
{
    const struct answer *tree = ask("stacks/perf");
    cr_assert_str_eq(row_at(tree, "pool worker 2")->kind, "entry");
    assert_near(exclusive(tree, "dd", "cycles:u"), 50);
    assert_near(exclusive(tree, "kworker/0:1 > schedule", "sched:sched_switch"), 1);
    cr_assert_null(row_at(tree, "perf-exec"));
    assert_near(exclusive(tree_of("v 1.5: x 7 2.000001: 3 cycles: \n"), "v 1.5: x", "cycles"), 3);
}

Test(stacks_perf, names_keep_their_parameters_and_unknown_ones_take_the_module)
{
    const struct answer *flat = ask("--view=flat stacks/perf");
    cr_assert_str_eq(row_at(flat, "std::vector<int>::at(unsigned long) const")->module,
                     "/opt/my libs (old)/libv.so (deleted)");
    assert_near(exclusive(flat, "[libc.so.6]", "cycles:u"), 300);
    assert_near(exclusive(flat, "[kernel.kallsyms]", "cycles:u"), 200);
}

Test(stacks_perf, threads_are_in_the_order_of_their_ids)
{
    cr_assert_eq(ask("stacks/perf")->threads, 4);
    assert_near(total(ask("--thread=0 stacks/perf"), "sched:sched_switch"), 1);
    assert_near(total(ask("--thread=1 stacks/perf"), "cycles:u"), 300);
    assert_near(inclusive(ask("--thread=2 stacks/perf"), "app > main", "cycles:u"), 1600);
    assert_near(total(ask("--thread=3 stacks/perf"), "cycles:u"), 50);
    cr_assert_eq(tree_of("a -1 1.000001: 1 c: \nb 0/0 1.000002: 1 c: \n")->threads, 2);
}

Test(stacks_perf, source_lines_are_call_sites_but_for_the_innermost)
{
    const struct answer *tree = ask("stacks/perf-source-lines");
    cr_assert_str_eq(tree->warnings, "");
    cr_assert_str_eq(tree->metrics.items[0].unit, "nanoseconds");
    const struct answer_row *mix = row_at(tree, "app > [libc.so.6] > main > spin > mix");
    cr_assert_str_eq(mix->kind, "inlined");
    cr_assert_str_eq(mix->module, "/opt/app");
    assert_near(exclusive(tree, "app > [libc.so.6] > main > spin", "cpu-clock:u"), 1500000);

    const struct answer *lines = ask("--view=flat --group-by=line stacks/perf-source-lines");
    assert_near(exclusive(lines, "mix.h:4", "cpu-clock:u"), 2000000);
    assert_near(exclusive(lines, "app.c:17", "cpu-clock:u"), 1000000);
    assert_near(exclusive(lines, "app.c:16", "cpu-clock:u"), 0);
}

Test(stacks_perf, without_stacks_the_header_holds_the_only_frame)
{
    const struct answer *tree = ask("stacks/perf-no-stacks");
    assert_near(exclusive(tree, "app > dot", "cycles"), 103);
    assert_near(exclusive(tree, "ab > schedule", "cycles"), 20);
}

Test(stacks_perf, an_address_of_decimal_digits_is_no_period)
{
    const struct answer *tree = tree_of("  app 7 1.000001:            401190 add (/opt/app)\n");
    assert_near(exclusive(tree, "app > add", "samples"), 1);
}

Test(stacks_perf, headers_without_a_time)
{
    assert_near(inclusive(tree_of("worker 2 19983 cycles: \n" FRAMES), "worker 2", "cycles"), 1);
    assert_near(inclusive(tree_of("w 2 19983     250000 cycles: \n" FRAMES), "w 2", "cycles"),
                250000);
    const struct answer *bare = tree_of("w 7 \n" FRAMES "\nw 8 \n\n");
    assert_near(inclusive(bare, "w", "samples"), 2);
    assert_near(exclusive(bare, "w", "samples"), 1);
}

Test(stacks_perf, other_fields_and_indentations)
{
    const struct answer *tree = tree_of("app 7 [003] K 1.000001: 5 cpu-clock/period=5/: \n"
                                        "1190 dot 2 (/opt/app)\n  11a0\n  1200 main.js:3\n");
    assert_near(exclusive(tree, "app > main.js:3 > [unknown] > dot 2", "cpu-clock/period=5/"), 5);
}

Test(stacks_perf, a_listing_names_unknown_frames)
{
    const char *path = "java > [unknown] > Lfoo;.bar(I > do_syscall > schedule";
    const struct answer *tree =
        ask("--symbols=stacks/perf-symbols/symbols.txt stacks/perf-symbols");
    assert_near(exclusive(tree, path, "cycles"), 1);
}

Test(stacks_perf, the_lines_of_a_job_are_no_samples)
{
    const struct answer *tree =
        tree_of("Job 4711\r\nDec 1 started\r\n" HEADER FRAMES "\n12 lines written\nExit code 0\n");
    cr_assert_eq(tree->metrics.count, 1);
    cr_assert_eq(tree->threads, 1);
    assert_near(exclusive(tree, "app > main > dot", "cycles"), 5);
    assert_contains(tree->warnings, "in:1: skipped a line that is not part of a sample, and 3");
}

Test(stacks_perf, frames_under_a_damaged_header_join_no_other_stack)
{
    const struct answer *tree = tree_of(HEADER FRAMES "\napp ?\n" FRAMES);
    assert_near(exclusive(tree, "app > main > dot", "cycles"), 5);
    assert_contains(tree->warnings, "in:5: skipped");
}

Test(stacks_perf, a_torn_last_line_is_left_out_and_a_whole_one_is_not)
{
    const struct answer *tree = tree_of(HEADER FRAMES "\t1300 _sta");
    assert_near(inclusive(tree, "app > main", "cycles"), 5);
    assert_contains(tree->warnings, "in:4: the file is truncated");

    tree = tree_of(HEADER FRAMES "\napp 7 1.000002: 50");
    cr_assert_eq(tree->metrics.count, 1);
    assert_contains(tree->warnings, "truncated");

    tree = tree_of(HEADER "\t1200 main+0x8 (/opt/app)");
    assert_near(exclusive(tree, "app > main", "cycles"), 5);
    cr_assert_str_eq(tree->warnings, "");
}

Test(stacks_perf, refusals_name_the_remedy)
{
    assert_contains(refusal("%s", scratch_text("in", "\n" FRAMES)), "-F +comm,+tid");
    assert_contains(refusal("%s", scratch_text("in", "PERFFILEh")),
                    "perf script -i FILE | proftree -");
}

Test(stacks_perf, many_threads_that_take_turns_keep_their_own_costs)
{
    enum { THREADS = 40, ROUNDS = 3, LONGEST_SAMPLE = 128 };
    char text[THREADS * ROUNDS * LONGEST_SAMPLE];
    char *at = text;
    for (int i = 0; i < THREADS * ROUNDS; i++)
        at += sprintf(at, "app %d 1.000001: %d cycles: \n" FRAMES, i % THREADS, i % THREADS + 1);
    const char *path = scratch_text("in", text);
    assert_near(inclusive(ask("%s", path), "app > main", "cycles"), 2460);
    assert_near(inclusive(ask("--thread=0 %s", path), "app > main", "cycles"), 3);
    assert_near(inclusive(ask("--thread=39 %s", path), "app > main", "cycles"), 120);
}

Test(stacks_perf, a_sample_may_be_one_line_without_time_or_event)
{
    const struct answer *tree =
        ask("%s", scratch_text("bare",
                               "        worker 2 30568      55aa0000119d work (/bin/a)\n"
                               "        worker 2 30569  ffffffff8104f45a idle ([kernel.kallsyms])\n"
                               "        worker 2 30568      55aa0000119f work (/bin/a)\n"));
    cr_assert_eq(tree->threads, 2);
    assert_near(exclusive(tree, "worker 2 > work", "samples"), 2);
    assert_near(exclusive(tree, "worker 2 > idle", "samples"), 1);
}

#define EVENT(id, type)                                                                            \
    "# event : name = cycles, , id = { " #id " }, type = " #type ", sample_type = IP\n"

Test(stacks_perf, an_event_that_the_header_lists_twice_is_not_doubled)
{
    const struct answer *tree = tree_of(EVENT(1, 4) EVENT(2, 4) HEADER FRAMES "\n" HEADER FRAMES);
    assert_near(total(tree, "cycles"), 5);
    assert_contains(tree->caveats, "cycles was recorded more than once");

    /* Two kinds of core, and two tracepoints, each count a part of the whole. */
    assert_near(total(tree_of(EVENT(1, 4) EVENT(2, 10) HEADER FRAMES), "cycles"), 5);
    assert_near(total(tree_of(EVENT(1, 2) EVENT(2, 2) HEADER FRAMES), "cycles"), 5);
}

Test(stacks_perf, a_script_or_prose_with_indented_numbers_is_no_profile)
{
    assert_contains(refusal("%s", scratch_text("in", "units metal\nsteps 100\n\t\ta1 0.0 1.0\n")),
                    "unknown format");
    assert_contains(refusal("%s", scratch_text("in", "See the notes.\nThey follow.\nSection 2\n"
                                                     "\t1024 bytes are read\nand no more.\n")),
                    "unknown format");
}
