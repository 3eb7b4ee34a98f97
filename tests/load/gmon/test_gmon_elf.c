/* gmon files with their executables. */
#include "tests/support/gmon_support.h"

/* Whether the program, run in the scratch folder, prints a text on either stream. */
static bool says(const char *arguments, const char *text)
{
    return gmon_shell("'%s' --report=csv %s 2>&1 | grep -qF '%s'", PROGRAM, arguments, text);
}

Test(gmon_elf, every_machine_and_layout_gives_the_same_run)
{
    check_usual_run("gmon/x86-64/app gmon/x86-64/gmon.out");
    check_usual_run("gmon/i386/gmon.out gmon/i386/app");
    check_usual_run("gmon/ppc");
    check_usual_run("gmon/s390x");
    check_usual_run("gmon/thumb");
    check_usual_run("gmon/ppc64");
    check_usual_run("gmon/bsd44");
    check_usual_run("gmon/bsd-old");
    check_usual_run("gmon/old-glibc");
}

Test(gmon_elf, callers_share_by_calls_and_the_shares_are_estimates)
{
    const struct answer *callers = ask("--view=callers gmon/x86-64");
    assert_near(inclusive(callers, "leaf > step", "time"), 0.3);
    assert_near(inclusive(callers, "leaf > main", "time"), 0.1);
    cr_assert(row_at(callers, "leaf > main")->estimated);
    cr_assert_str_eq(row_at(callers, "leaf")->module, "app");
}

Test(gmon_elf, cold_parts_return_to_their_function_and_clones_do_not)
{
    const struct answer *flat = ask("--view=flat gmon/odd-symbols");
    assert_near(exclusive(flat, "main", "time"), 0.17);
    assert_near(inclusive(flat, "main", "time"), 0.26);
    assert_near(exclusive(flat, "fit.isra.0", "time"), 0.09);
    cr_assert_null(row_at(flat, "main.cold"));
}

Test(gmon_elf, procedures_of_one_name_stay_apart)
{
    const struct answer *statics = ask("--view=flat --focus=^init gmon/odd-symbols");
    cr_assert_eq(statics->rows.count, 2);
    assert_near(statics->rows.items[0].values[2], 0.12);
    assert_near(statics->rows.items[1].values[2], 0.03);
    const struct answer *destructors = ask("--view=flat --focus=Grid gmon/odd-symbols");
    cr_assert_eq(destructors->rows.count, 2);
    assert_near(exclusive(destructors, "Grid::~Grid()", "time"), 0.1);
}

Test(gmon_elf, aliases_labels_and_plain_names_follow_the_rules)
{
    const struct answer *flat = ask("--view=flat gmon/odd-symbols");
    assert_near(exclusive(flat, "_copy", "time"), 0.11);
    assert_near(exclusive(flat, "kernel", "time"), 0.12);
    assert_near(exclusive(flat, "f", "time"), 0.13);
    cr_assert_null(row_at(flat, "loop"));
}

Test(gmon_elf, time_outside_procedures_has_rows_and_mcount_has_none)
{
    const struct answer *flat = ask("--view=flat gmon/odd-symbols");
    assert_near(exclusive(flat, "_init", "time"), 0.01);
    assert_near(exclusive(flat, ".plt", "time"), 0.07);
    assert_near(exclusive(flat, "<unknown>", "time"), 0.05);
    assert_near(total(flat, "time"), 1);
    cr_assert_null(row_at(flat, "_mcount"));
    assert_contains(flat->caveats, "0.25 seconds in mcount");
}

Test(gmon_elf, the_code_tells_which_neighbour_made_a_call)
{
    const struct answer *callers = ask("--view=callers --focus=leaf gmon/tiny-callers");
    assert_near(calls(callers, "leaf > second"), 1);
    assert_near(calls(callers, "leaf > fatal"), 2);
    assert_near(calls(callers, "leaf > past_gap"), 3);
    assert_near(calls(callers, "leaf > <unknown>"), 4);
}

Test(gmon_elf, bins_are_shared_among_lines)
{
    const struct answer *lines = ask("--view=flat --group-by=line gmon/lines");
    assert_near(exclusive(lines, "app.c:3", "time"), 0.05);
    assert_near(exclusive(lines, "app.c:4", "time"), 0.05);
    assert_near(exclusive(lines, "app.c:10", "time"), 0.2);
    assert_near(row_at(lines, "norm.h:7")->values[2], 0.3);
    cr_assert_str_eq(row_at(lines, "norm.h:7")->file, "/src/include/norm.h");
    double sum = 0;
    array_each (row, &lines->rows)
        sum += row->values[2];
    assert_near(sum, 1);

    const struct answer_row *solve = row_at(ask("--view=flat gmon/lines"), "solve");
    cr_assert_str_eq(solve->file, "/src/app.c");
    cr_assert_eq(solve->line, 10);
}

Test(gmon_elf, basic_blocks_stay_with_their_line_and_procedure)
{
    const struct answer *lines = ask("--view=flat --group-by=line gmon/lines");
    assert_near(exclusive(lines, "app.c:10", "executions"), 2);
    assert_near(exclusive(lines, "app.c:11", "executions"), 0x1p33 + 6);
    const struct answer *flat = ask("--view=flat gmon/lines");
    assert_near(inclusive(flat, "solve", "executions"), 0x1p33 + 8);
    assert_near(inclusive(flat, "main", "executions"), 0);
}

Test(gmon_elf, files_are_added_before_time_moves_up_and_each_is_a_thread)
{
    const struct answer *all = ask("--view=flat gmon/ranks");
    cr_assert_eq(all->threads, 2);
    assert_near(total(all, "time"), 1.6);
    assert_near(inclusive(all, "step", "time"), 0.3 + 1.0 * 3 / 10);
    check_usual_run("--thread=0 gmon/ranks/run.10 gmon/ranks/app gmon/ranks/run.9");
    const struct answer *second = ask("--thread=1 gmon/ranks");
    assert_near(inclusive(second, "main > leaf", "time"), 0.6);
    assert_near(calls(second, "main > leaf"), 6);
    const struct answer *lines = ask("--thread=0 --view=flat --group-by=line gmon/ranks");
    assert_near(exclusive(lines, "app.c:10", "time"), 0.2);
}

Test(gmon_elf, either_half_of_a_run_finds_the_other)
{
    check_usual_run("gmon/x86-64/gmon.out");
    check_usual_run("gmon/x86-64/app");
    check_usual_run("gmon/bsd-old/app");
    cr_assert(
        gmon_shell("mkdir bin run && cp \"$CASES\"/i386/app bin && cp \"$CASES\"/i386/gmon.out . "
                   "&& cp \"$CASES\"/ppc/app . && cp \"$CASES\"/ppc/gmon.out run"));
    cr_assert(says("bin/app", "solve"));
    cr_assert(says("run/gmon.out", "solve"));
    cr_assert(says("app", "does not match"));
    cr_assert(gmon_shell("mv app run"));
    cr_assert(says("run/app", "run/gmon.out is read, since gmon.out does not match"));
}

Test(gmon_elf, the_search_passes_over_misfits_and_copies_but_not_over_rivals)
{
    cr_assert(gmon_shell("cp \"$CASES\"/x86-64/* . && cp app copy && cp \"$CASES\"/i386/app a32 && "
                         "cp \"$CASES\"/stripped/app bare && mkfifo pipe"));
    check_usual_run(scratch_folder());
    cr_assert(gmon_shell("cp \"$CASES\"/lines/app rival"));
    assert_contains(refusal("%s", scratch_folder()), "rival could have written it");
}

Test(gmon_elf, both_files_may_be_gzipped_or_piped)
{
    cr_assert(gmon_shell("cp \"$CASES\"/bsd-old/* . && mv gmon.out data && gzip app data"));
    cr_assert(says("app.gz data.gz", "solve"));
    cr_assert(says("app.gz - <data.gz", "solve"));
    cr_assert(says("- data.gz <app.gz", "solve"));
}

Test(gmon_elf, a_stripped_executable_needs_a_listing)
{
    assert_contains(refusal("gmon/stripped/app gmon/stripped/gmon.out"), "--symbols=FILE");
    assert_contains(refusal("gmon/stripped"), "stripped of its symbols");
    check_usual_run("--symbols=gmon/stripped/symbols.txt gmon/stripped/app");
}

Test(gmon_elf, the_wrong_executable_is_refused)
{
    assert_contains(refusal("gmon/i386/app gmon/x86-64/gmon.out"),
                    "gmon/x86-64/gmon.out does not match gmon/i386/app: it is from a 64-bit");
    assert_contains(refusal("gmon/ppc/app gmon/bsd44/gmon.out"), "does not match");
    assert_contains(refusal("gmon/x86-64/app gmon/kernel/gmon.out"),
                    "where the program has no code");

    gmon_file rebuilt = gmon_start(1);
    gmon_put_histogram(&rebuilt, 0xf00, 0x1110, 0, 100, "seconds");
    assert_contains(refusal("gmon/x86-64/app %s", gmon_save(&rebuilt, "gmon.out")),
                    "the code that ran ends at 0x1110, not at 0x1100");
}

Test(gmon_elf, what_is_no_pair_is_named)
{
    cr_assert(
        gmon_shell("cp \"$CASES\"/x86-64/app . && head -c 300 app >cut && echo notes >text && "
                   "head -c 99 /dev/zero >zeros && printf PERFILE2 >perf.data && : >empty"));
    cr_assert(says("app", "no gmon.out beside it"));
    cr_assert(says("app text", "text: not a gmon file: unknown format"));
    cr_assert(says("app zeros", "zeros: not a gmon file: unknown format"));
    cr_assert(says("app perf.data", "app: another format"));
    cr_assert(says("app empty", "empty: not a gmon file: the file is empty"));
    cr_assert(says("app cut", "two executables"));
    cr_assert(says("cut zeros", "cut: byte 300: truncated"));
}
