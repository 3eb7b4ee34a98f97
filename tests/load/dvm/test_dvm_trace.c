#include "tests/support/ask.h"

#define INTERVAL "<program> > user interval 3 at heat.cdv:20"
#define LOOP INTERVAL " > parallel loop at heat.cdv:30"
#define WAIT                                                                                       \
    "<program> > user interval at my grid.cdv:7 > sequential loop at my grid.cdv:8 > waitrd_"

#define INIT "ret_dvm_Init TIME=9.0 LINE=1 FILE=a.cdv\n"
#define EXIT "Event_dvm_exit TIME=2.0 LINE=5 FILE=a.cdv"

Test(dvm_trace, start_up_and_shut_down_are_left_out)
{
    const struct answer *tree = ask("dvm-trace/intervals");
    cr_assert_str_eq(tree->format, "dvm-trace");
    cr_assert_str_eq(tree->warnings, "");
    cr_assert_str_eq(row_at(tree, "<program>")->kind, "entry");
    assert_near(total(tree, "user time"), 26);
    assert_near(total(tree, "library time"), 11);
    assert_near(total(tree, "time"), 37);
    cr_assert_null(row_at(ask("--view=flat dvm-trace/intervals"), "mps_Barrier"));
}

Test(dvm_trace, an_opening_call_is_outside_and_a_closing_one_inside)
{
    const struct answer *tree = ask("dvm-trace/intervals");
    assert_near(exclusive(tree, "<program>", "user time"), 5);
    assert_near(inclusive(tree, "<program> > binter_", "library time"), 0.5);
    assert_near(inclusive(tree, INTERVAL " > einter_", "library time"), 0.5);
    assert_near(exclusive(tree, INTERVAL, "user time"), 2);
    assert_near(exclusive(tree, LOOP, "user time"), 19);
    assert_near(inclusive(tree, LOOP, "library time"), 6.5);
    assert_near(calls(tree, LOOP), 2);
    array_each (row, &tree->rows)
        cr_assert_str_neq(row->kind, "line");
}

Test(dvm_trace, calls_nest)
{
    const struct answer *tree = ask("dvm-trace/intervals");
    assert_near(exclusive(tree, LOOP " > waitsh_", "library time"), 1);
    assert_near(exclusive(tree, LOOP " > waitsh_ > rtl_Waitrequest", "library time"), 4);
    assert_near(inclusive(tree, LOOP " > waitsh_", "user time"), 0);
}

Test(dvm_trace, time_by_class_and_by_line)
{
    const struct answer *classes = ask("--view=flat --group-by=module dvm-trace/intervals");
    assert_near(exclusive(classes, "user code", "time"), 26);
    assert_near(exclusive(classes, "interval", "time"), 2);
    assert_near(exclusive(classes, "parallel loop", "time"), 1);
    assert_near(exclusive(classes, "shadow", "time"), 1);
    assert_near(exclusive(classes, "message passing", "time"), 4);
    cr_assert_str_eq(row_at(ask("--view=flat dvm-trace/intervals"), "dvm_void_printf")->module,
                     "I/O");

    const struct answer *lines = ask("--view=flat --group-by=line dvm-trace/intervals");
    assert_near(exclusive(lines, "heat.cdv:30", "user time"), 18);
    assert_near(exclusive(lines, "heat.cdv:30", "library time"), 2);
    assert_near(exclusive(lines, "shadow.c:900", "library time"), 4.5);
}

Test(dvm_trace, a_cut_name_finds_its_call_and_a_return_closes_what_is_inside)
{
    const struct answer *tree = ask("dvm-trace/two-ranks");
    assert_near(inclusive(tree, WAIT " > rtl_SendnowaitToEvery", "library time"), 4);
    assert_near(exclusive(tree, WAIT, "library time"), 4);
    assert_near(exclusive(tree, WAIT " > mps_Test", "library time"), 6);
    assert_near(total(tree, "user time"), 16);
}

Test(dvm_trace, each_file_is_a_processor)
{
    cr_assert_eq(ask("dvm-trace/two-ranks")->threads, 2);
    assert_near(total(ask("--thread=0 dvm-trace/two-ranks"), "user time"), 7);
    const struct answer *last = ask("--thread=1 dvm-trace/two-ranks");
    assert_near(total(last, "user time"), 9);
    assert_near(calls(last, WAIT), 1);
}

Test(dvm_trace, joined_traces_are_processors_too)
{
    const struct answer *tree = ask("%s", scratch_text("in", INIT EXIT "\n" INIT EXIT "\n"));
    cr_assert_eq(tree->threads, 2);
    assert_near(total(tree, "time"), 4);
}

Test(dvm_trace, a_restarted_and_cut_trace_opens_with_warnings)
{
    const struct answer *tree = ask("dvm-trace/restarted");
    assert_near(total(tree, "time"), 31);
    assert_near(exclusive(tree, "<program> > delshg_", "library time"), 2);
    assert_near(calls(tree, "<program> > delshg_"), 0);
    assert_contains(tree->warnings, "no ret_dvm_Init");
    assert_contains(tree->warnings, "heat0_0.ptr:6: the trace is truncated");
}

Test(dvm_trace, a_nested_call_opens_no_interval)
{
    const char *text = INIT "call_f_ TIME=1.0 LINE=2 FILE=a.cdv\n"
                            "call_bploop_ TIME=1.0 LINE=3 FILE=a.cdv\n"
                            "ret_bploop_ TIME=1.0 LINE=3 FILE=a.cdv\n"
                            "ret_f_ TIME=1.0 LINE=2 FILE=a.cdv\n" EXIT;
    const struct answer *tree = ask("%s", scratch_text("in", text));
    assert_near(exclusive(tree, "<program>", "user time"), 3);
    cr_assert_str_eq(row_at(tree, "<program> > f_")->module, "other");
}

Test(dvm_trace, saved_with_a_banner_returns_and_no_final_newline)
{
    const char *text = "Job 12\r\nret_dvm_Init TIME=9.0 LINE=1 FILE=a.cdv\r\n\r\n" EXIT;
    const struct answer *tree = ask("%s", scratch_text("in", text));
    cr_assert_str_eq(tree->warnings, "");
    assert_near(total(tree, "user time"), 2);
}

Test(dvm_trace, refusals_give_the_line_and_the_cause)
{
    assert_contains(refusal("%s", scratch_text("in", INIT "call_f_ TIME=nan LINE=1 FILE=a\n")),
                    "in:2: a damaged record");
    assert_contains(refusal("%s", scratch_text("in", "RTS VERSION = 2889\n")), "in:1: no records");
    assert_contains(refusal("%s", scratch_text("in", "0(0): " INIT)),
                    "in:1: a trace sent to the screen");
    assert_contains(refusal("dvm-trace/intervals %s", scratch_text("1_1.ptr", "")),
                    "1_1.ptr: empty");
}
