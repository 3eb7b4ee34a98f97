#include "tests/support/ask.h"

#define BY_VALGRIND "# callgrind format\ncreator: callgrind-3.19.0\nevents: Ir\nfl=a.c\nfn=f\n"

static const struct answer *flat_of(const char *text)
{
    return ask("--view=flat %s", scratch_text("in", text));
}

static const char *refusal_of(const char *text)
{
    return refusal("%s", scratch_text("in", text));
}

Test(callgrind, own_costs_and_measured_calls)
{
    const struct answer *flat = ask("--view=flat callgrind/calls");
    cr_assert_str_eq(flat->format, "callgrind");
    cr_assert_str_eq(flat->warnings, "");
    assert_near(total(flat, "Ir"), 198);
    assert_near(exclusive(flat, "main", "Ir"), 6);
    assert_near(inclusive(flat, "main", "Ir"), 198);
    assert_near(exclusive(flat, "large", "Ir"), 63);
    assert_near(inclusive(flat, "large", "Dr"), 19);
    assert_near(calls(flat, "(below main)"), 10);
    assert_contains(flat->facts, "run: command: ./bin/app --size 3");
}

Test(callgrind, arcs_are_not_shared_by_their_calls)
{
    const struct answer *callers = ask("--view=callers callgrind/calls");
    assert_near(inclusive(callers, "(below main) > small", "Ir"), 9);
    assert_near(inclusive(callers, "(below main) > large", "Ir"), 91);
    assert_near(calls(callers, "(below main) > small"), 9);
}

Test(callgrind, a_callee_defaults_to_the_current_source_file)
{
    const struct answer *flat = ask("--view=flat callgrind/calls");
    cr_assert_eq(flat->rows.count, 5);
    cr_assert_str_eq(row_at(flat, "helper")->file, "inline.h");
    cr_assert_str_eq(row_at(flat, "helper")->module, "/opt/app");
    cr_assert_eq(row_at(flat, "large")->line, 30);
    cr_assert_null(row_at(flat, "(below main)")->file);
}

Test(callgrind, calls_to_itself_count_but_cost_nothing_more)
{
    const struct answer *flat = ask("--view=flat callgrind/calls");
    assert_near(calls(flat, "helper"), 6);
    assert_near(inclusive(flat, "helper", "Ir"), 20);
}

Test(callgrind, positions_are_relative_across_files_but_not_to_targets)
{
    const struct answer *lines = ask("--view=flat --group-by=line callgrind/calls");
    assert_near(exclusive(lines, "main.c:13", "Ir"), 1);
    assert_near(exclusive(lines, "inline.h:5", "Ir"), 50);
    assert_near(exclusive(lines, "main.c:31", "Ir"), 9);
    lines = ask("--view=flat --group-by=line callgrind/instructions");
    assert_near(exclusive(lines, "a.c:11", "Ir"), 6);
}

Test(callgrind, derived_events_are_computed_for_each_row)
{
    const struct answer *flat = ask("--view=flat callgrind/calls");
    assert_near(total(flat, "Cost"), 418);
    assert_near(exclusive(flat, "large", "Cost"), 173);
    assert_near(inclusive(flat, "large", "Cost"), 364);

    flat = flat_of("event: S = 2 * A\nevent: T = S + A\nevent: U = A + X\nevents: A\nfn=f\n1 5\n");
    assert_near(total(flat, "T"), 15);
    assert_contains(flat->warnings, "the event U is left out");
}

Test(callgrind, parts_add_up_by_event_name_and_share_their_names)
{
    const struct answer *flat = ask("--view=flat callgrind/instructions");
    cr_assert_str_eq(flat->warnings, "");
    cr_assert_eq(flat->threads, 1);
    assert_near(total(flat, "Dr"), 8);
    assert_near(exclusive(flat, "main", "Ir"), 7);
    assert_near(inclusive(flat, "main", "Ir"), 20);
    assert_near(calls(flat, "tail"), 1);
}

Test(callgrind, a_cycle_counts_its_costs_once)
{
    const struct answer *tree = ask("callgrind/cycle");
    assert_near(inclusive(tree, "main > <cycle 1>", "Ir"), 90);
    assert_near(inclusive(ask("--view=flat callgrind/cycle"), "even", "Ir"), 90);
    const struct answer *callers = ask("--view=callers callgrind/cycle");
    assert_near(inclusive(callers, "odd > even", "Ir"), NAN);
    assert_near(calls(callers, "odd > even"), 3);
}

Test(callgrind, threads_come_as_files_beside_an_empty_one)
{
    const struct answer *flat = ask("--view=flat callgrind/threads");
    cr_assert_str_eq(flat->warnings, "");
    cr_assert_eq(flat->threads, 2);
    assert_near(inclusive(flat, "start", "Ir"), 1202);
    flat = ask("--view=flat --thread=1 callgrind/threads");
    assert_near(inclusive(flat, "start", "Ir"), 1001);
    assert_near(calls(flat, "work"), 10);
}

Test(callgrind, any_other_empty_file_is_named)
{
    scratch_text("callgrind.out.1-01", "events: Ir\nfn=f\n1 1\n");
    scratch_text("callgrind.out.1-02", "");
    assert_contains(ask("%s", scratch_folder())->warnings, "out.1-02: the file is empty");
}

Test(callgrind, cachegrind_is_a_list_of_functions)
{
    const struct answer *tree = ask("callgrind/cachegrind");
    cr_assert_str_eq(tree->warnings, "");
    cr_assert_eq(tree->rows.count, 3);
    assert_near(inclusive(tree, "main", "Ir"), 35);
    assert_near(exclusive(tree, "work", "D1mr"), 4);
    assert_near(calls(tree, "work"), NAN);
}

Test(callgrind, converters_name_files_with_fi_and_sign_their_costs)
{
    const struct answer *flat = ask("--view=flat callgrind/converter");
    cr_assert_eq(flat->rows.count, 2);
    cr_assert_str_eq(row_at(flat, "run app:1")->file, "app.py");
    assert_near(exclusive(flat, "<len>", "Time_(10ns)"), 7);
    assert_near(exclusive(flat, "<len>", "Memory_(bytes)"), -16);
    assert_near(inclusive(flat, "run app:1", "Memory_(bytes)"), 48);
}

Test(callgrind, functions_of_one_name_stay_apart)
{
    cr_assert_eq(
        flat_of("events: A\nfl=a\nfn=f\n1 1\nfl=b\nfn=f\n1 1\nob=c\nfn=f\n1 1\n")->rows.count, 3);
}

Test(callgrind, a_line_that_comes_again_is_one_row_in_a_function_of_any_length)
{
    for (unsigned lines = 99; lines <= 102; lines++) {
        struct text_stream file;
        FILE *out = text_stream_open(&file);
        fputs("events: Ir\nfl=a.c\nfn=f\n", out);
        for (unsigned turn = 0; turn < 3; turn++) {
            for (unsigned line = 1; line <= lines; line++)
                fprintf(out, "%u %u\n", turn == 1 ? lines + 1 - line : line, 1U << 11 * turn);
            fputs(turn == 1 ? "fn=g\n900 1\nfn=f\n" : "", out);
        }
        const struct answer *flat = ask("--view=flat --group-by=line %s",
                                        scratch_text("in", keep(text_stream_close(&file))));
        cr_assert_eq(flat->rows.count, lines + 1);
        for (unsigned at = 0; at < lines; at++)
            assert_near(flat->rows.items[at].values[2], 1 + 0x1p11 + 0x1p22);
    }
}

Test(callgrind, a_name_may_have_any_number_and_get_another_meaning)
{
    const struct answer *flat = flat_of("events: Ir\nfn=(0) zero\n1 1\n"
                                        "fn=(18446744073709551615) last\n1 2\n"
                                        "fn=(4103) early\n1 4\nfn=(4103)\n1 8\n"
                                        "fn=(4103) late\n1 16\nfn=(4103)\n1 32\n"
                                        "fn=(18446744073709551615)\n1 64\nfn=(0)\n1 128\n");
    assert_near(exclusive(flat, "zero", "Ir"), 129);
    assert_near(exclusive(flat, "last", "Ir"), 66);
    assert_near(exclusive(flat, "early", "Ir"), 12);
    assert_near(exclusive(flat, "late", "Ir"), 48);
}

Test(callgrind, an_undefined_name_and_an_impossible_line_are_told)
{
    const struct answer *flat = flat_of("events: Ir\nfn=(7)\n-1 4\n");
    assert_near(exclusive(flat, "???", "Ir"), 4);
    assert_contains(flat->warnings, "in:2: the name (7) was never defined");
    assert_contains(flat->warnings, "in:3: a line number is out of range");
}

Test(callgrind, an_empty_dump_opens)
{
    const struct answer *flat = flat_of("version: 1\nevents: Ir\n");
    cr_assert_eq(flat->rows.count, 0);
    assert_near(total(flat, "Ir"), 0);
}

Test(callgrind, a_job_log_around_it_changes_nothing)
{
    const struct answer *flat = flat_of("\xef\xbb\xbfJob 7 starts\r\nversion: 23\r\n12 nodes\r\n"
                                        "events: Ir\r\nfn=f\r\n1 4 \r\ntotals: 4");
    cr_assert_str_eq(flat->warnings, "");
    assert_near(exclusive(flat, "f", "Ir"), 4);

    flat = flat_of("version: 23\n" BY_VALGRIND "1 4\ntotals: 4\n2 3\nDone.\n");
    assert_near(total(flat, "Ir"), 4);
    assert_contains(flat->warnings, "in:9: skipped");
}

Test(callgrind, a_cut_file_opens_with_a_warning)
{
    const struct answer *flat = flat_of(BY_VALGRIND "1 4\n2 12");
    assert_near(total(flat, "Ir"), 4);
    assert_contains(flat->warnings, "in:7: the file is truncated");
    assert_contains(flat_of("events: Ir\nfn=f\n1 4\ncfn=g\ncalls=1 1\n")->warnings, "truncated");
    assert_contains(flat_of(BY_VALGRIND "1 4\ntotals: 9\n")->warnings,
                    "in:7: the costs of Ir add up to 4, but the totals say 9");
}

Test(callgrind, refusals_give_the_line_and_the_cause)
{
    assert_contains(refusal_of("version: 2\nevents: Ir\n"), "in:1: version 2");
    assert_contains(refusal_of("# callgrind format\npid: 1\n"), "in:2: truncated");
    assert_contains(refusal_of("# callgrind format\nfn=f\n"), "in:2: no events: line");
    assert_contains(refusal_of("events:\n"), "in:1: no event is named");
    assert_contains(refusal_of("events: A A\n"), "in:1: the event A is named twice");
    assert_contains(refusal_of("positions: line instr\nevents: A\n"), "in:1: the positions");
    assert_contains(refusal_of(BY_VALGRIND "1 2 3\n"), "in:6: more costs than");
    assert_contains(refusal_of(BY_VALGRIND "1 nan\n"), "in:6: a cost is not");
    assert_contains(refusal_of(BY_VALGRIND "1 18446744073709551616\n"), "in:6: a cost is not");
    assert_contains(refusal_of(BY_VALGRIND "1x 2\n"), "in:6: a position");
    assert_contains(refusal_of(BY_VALGRIND "calls=x\n"), "in:6: the number of calls");
    assert_contains(refusal_of(BY_VALGRIND "calls=1 1\nfn=g\n"), "in:7: the cost line of the call");
    assert_contains(refusal_of(BY_VALGRIND "fm=g\n1 2\n"), "in:6: this line is not");
    assert_contains(refusal_of(BY_VALGRIND "totals: x\n"), "in:6: a total is not");
}

Test(callgrind, unmangled_contexts_only_define_names)
{
    const struct answer *flat = ask(
        "--view=flat %s",
        scratch_text("contexts", "events: Ir\nfrfn=(1) main\nrec=2\nfn=(2) f\n1 3\nfn=(1)\n1 4\n"));
    assert_near(exclusive(flat, "main", "Ir"), 4);
    assert_near(exclusive(flat, "f", "Ir"), 3);
}
