/* What TAU's entries mean: names, the kinds of call paths, samples and threads. */
#include "tests/support/ask.h"

#define WALL "P_WALL_CLOCK_TIME"
#define SAMPLED "TIME (sampled)"

/* A file of the given entries, each of which ends in a newline. */
static const char *profile_of(const char *name, const char *entries)
{
    int count = 0;
    for (const char *at = entries; *at; at++)
        count += *at == '\n';
    char *text =
        format_text("%d templated_functions_MULTI_TIME\n# Name\n%s0 aggregates\n", count, entries);
    const char *path = scratch_text(name, text);
    free(text);
    return path;
}

Test(tau, whole_paths_are_the_tree)
{
    const struct answer *tree = ask("tau/whole");
    cr_assert_str_eq(tree->format, "tau");
    cr_assert_str_eq(tree->metrics.items[0].unit, "microseconds");
    cr_assert_str_empty(tree->caveats);
    assert_near(total(tree, "TIME"), 1100);
    assert_near(exclusive(tree, "main", "TIME"), 210);
    assert_near(inclusive(tree, "main > solve > solve", "TIME"), 25);
    assert_near(calls(tree, "main > solve > MPI_Send()"), 3);
    cr_assert_str_eq(row_at(tree, "main > solve")->kind, "procedure");
}

Test(tau, flat_view_is_the_flat_entries_without_their_repeats)
{
    const struct answer *flat = ask("--view=flat tau/whole");
    cr_assert_eq(flat->rows.count, 3);
    assert_near(inclusive(flat, "solve", "TIME"), 90);
    assert_near(exclusive(flat, "solve", "TIME"), 60);
    assert_near(calls(flat, "solve"), 3);
    assert_near(inclusive(flat, "MPI_Send()", "TIME"), 830);
    cr_assert_str_eq(row_at(flat, "solve")->file, "src/a.c");
    cr_assert_eq(row_at(flat, "solve")->line, 12);
}

Test(tau, threads_are_in_numeric_order)
{
    cr_assert_eq(ask("tau/whole")->threads, 2);
    assert_near(total(ask("--thread=0 tau/whole"), "TIME"), 100);
    assert_near(inclusive(ask("--thread=1 tau/whole"), "main > MPI_Send()", "TIME"), 800);
    cr_assert_eq(ask("tau/whole/profile.10.0.0")->threads, 1);
}

Test(tau, user_events_and_metadata_are_merged)
{
    const char *facts = ask("tau/whole")->facts;
    assert_contains(facts, "User events: Message size: count 4, min 2, mean 5, max 8, "
                           "deviation 2.23607\n");
    assert_contains(facts, "Metadata: Command Line: heat <in &\n");
    assert_contains(facts, "Metadata: pid: 71 to 75\n");
    assert_contains(facts, "Metadata: Hostname: n1 (and others)\n");
    cr_assert_null(strstr(facts, "Heap"));
}

Test(tau, metric_folders_count_calls_and_events_once)
{
    const struct answer *flat = ask("--view=flat tau/multi");
    cr_assert_eq(flat->threads, 2);
    cr_assert_str_eq(flat->metrics.items[0].name, "PAPI_NATIVE_a:b");
    cr_assert_null(flat->metrics.items[0].unit);
    assert_near(total(flat, "PAPI_NATIVE_a:b"), 20000);
    assert_near(exclusive(flat, "int f(char *) C", WALL), 12);
    assert_near(calls(flat, "int f(char *) C"), 11);
    assert_contains(flat->facts, "Bytes: count 4,");
}

Test(tau, xml_files_of_different_metrics_count_user_events_once)
{
    static const char document[] =
        "<profile_xml><thread id=\"0.0.0\" node=\"0\" context=\"0\" thread=\"0\"/>"
        "<definitions thread=\"*\"><metric id=\"0\"><name>%s</name></metric>"
        "<event id=\"0\"><name>main</name></event>"
        "<userevent id=\"0\"><name>Bytes</name></userevent></definitions>"
        "<profile thread=\"0.0.0\"><interval_data metrics=\"0\">\n0 1 0 3 3\n</interval_data>"
        "<atomic_data>\n0 2 8 8 8 128\n</atomic_data></profile></profile_xml>\n";
    const struct answer *both =
        ask("%s %s", scratch_text("time.xml", keep(format_text(document, "TIME"))),
            scratch_text("ops.xml", keep(format_text(document, "PAPI_FP_OPS"))));
    assert_near(calls(both, "main"), 1);
    assert_contains(both->facts, "Bytes: count 2,");
}

Test(tau, without_paths_every_timer_is_a_root)
{
    const struct answer *tree = ask("tau/multi");
    cr_assert_eq(tree->rows.count, 2);
    assert_near(inclusive(tree, "main", WALL), 20);
    assert_near(inclusive(tree, "int f(char *) C", WALL), 12);
    assert_near(total(tree, WALL), 20);
}

Test(tau, phase_paths_are_no_calls)
{
    const struct answer *tree = ask("tau/phases");
    cr_assert_eq(tree->rows.count, 3);
    assert_near(inclusive(tree, "b", "TIME"), 60);
    cr_assert_null(row_at(ask("--view=callers tau/phases"), "b > main"));
}

Test(tau, a_root_keeps_what_no_path_accounts_for)
{
    const char *path = profile_of("profile.0.0.0", "\"main\" 1 0 10 40 0\n"
                                                   "\"f\" 5 0 37 37 0\n"
                                                   "\"main => f\" 3 0 30 30 0\n");
    const struct answer *tree = ask("%s", path);
    assert_near(inclusive(tree, "f", "TIME"), 7);
    assert_near(calls(tree, "f"), 2);
    assert_near(total(tree, "TIME"), 47);
}

Test(tau, paths_that_disagree_leave_the_flat_entries_alone)
{
    const char *path = profile_of("profile.0.0.0", "\"main\" 1 0 10 40 0\n"
                                                   "\"f\" 3 0 30 30 0\n"
                                                   "\"main => f\" 3 0 28 28 0\n");
    assert_near(inclusive(ask("--view=flat %s", path), "f", "TIME"), 30);
    assert_near(inclusive(ask("%s", path), "main > f", "TIME"), 28);
    assert_contains(ask("%s", path)->caveats, "do not add up");
}

Test(tau, cut_paths_measure_calls_and_estimate_the_tree)
{
    const struct answer *tree = ask("--thread=0 tau/cut");
    assert_near(inclusive(tree, "main > a > c", "TIME"), 30);
    assert_near(exclusive(tree, "main > a > c", "TIME"), 20);
    assert_near(inclusive(tree, "main > a > c > d", "TIME"), 40.0 * 30 / 80);
    cr_assert(row_at(tree, "main > a > c > d")->estimated);
    cr_assert_not(row_at(tree, "main > a")->estimated);

    const struct answer *callers = ask("--view=callers tau/cut");
    assert_contains(callers->caveats, "cut to 2 names");
    assert_near(total(callers, "TIME"), 107);
    assert_near(inclusive(callers, "c", "TIME"), 84);
    assert_near(calls(callers, "c"), 5);
    assert_near(inclusive(callers, "c > a", "TIME"), 34);
    assert_near(calls(callers, "c > b"), 3);
}

Test(tau, longer_cut_paths_share_by_their_last_names)
{
    const struct answer *tree = ask("tau/cut-three");
    assert_near(inclusive(tree, "main > a > c > d", "TIME"), 15);
    assert_near(inclusive(tree, "main > a > c > d > e", "TIME"), 40.0 * 15 / 60);
    assert_near(inclusive(tree, "main > b > c > d > e", "TIME"), 40.0 * 45 / 60);

    const struct answer *callers = ask("--view=callers tau/cut-three");
    assert_near(inclusive(callers, "d > c", "TIME"), 60);
    assert_near(calls(callers, "d > c"), 8);
    cr_assert_eq(ask("--view=flat tau/cut-three")->rows.count, 6);
}

Test(tau, recursion_in_cut_paths_counts_once)
{
    const char *path = profile_of("profile.0.0.0", "\"a\" 3 0 50 100 0\n"
                                                   "\"b\" 3 0 50 90 0\n"
                                                   "\"a => b\" 1 0 10 90 0\n"
                                                   "\"a => b => a\" 2 0 40 80 0\n"
                                                   "\"b => a => b\" 2 0 40 60 0\n");
    assert_near(inclusive(ask("--view=callers %s", path), "b > a", "TIME"), 90);
    assert_near(calls(ask("--view=flat %s", path), "a"), 3);
    assert_near(inclusive(ask("%s", path), "a", "TIME"), 100);
    assert_near(exclusive(ask("%s", path), "a", "TIME"), 10);
}

Test(tau, an_only_root_keeps_its_cost_when_it_is_called_again)
{
    const char *path = profile_of("profile.0.0.0", "\"a\" 2 0 70 100 0\n"
                                                   "\"b\" 1 0 30 90 0\n"
                                                   "\"a => b\" 1 0 30 90 0\n"
                                                   "\"b => a\" 1 0 60 60 0\n");
    assert_near(inclusive(ask("%s", path), "a", "TIME"), 100);
    assert_near(inclusive(ask("%s", path), "a > b > a", "TIME"), 60);
}

Test(tau, samples_are_a_metric_of_their_own)
{
    const struct answer *tree = ask("tau/sampled");
    assert_near(total(tree, "TIME"), 100);
    assert_near(total(tree, SAMPLED), 97);
    assert_near(inclusive(tree, "main", SAMPLED), 97);
    assert_near(inclusive(tree, "main > main", SAMPLED), 60);
    assert_near(inclusive(tree, "main > main", "TIME"), 0);
    assert_near(exclusive(tree, "main > main > work", SAMPLED), 60);
    assert_near(calls(tree, "main > main > work"), NAN);
    assert_near(exclusive(tree, "main > main > work > a.c:22", SAMPLED), 20);
    assert_near(exclusive(tree, "main > idle", SAMPLED), 9);
    assert_near(
        exclusive(tree, "main > addr=<401230> > UNRESOLVED /lib/x.so ADDR 0x402010", SAMPLED), 28);
}

Test(tau, samples_without_paths_hang_below_their_timer)
{
    const char *path =
        profile_of("profile.0.0.0", "\"main\" 1 0 10 40 0\n"
                                    "\"f\" 3 0 30 30 0\n"
                                    "\"f => [CONTEXT] f => [SAMPLE] x\" 1 0 29 29 0\n"
                                    "\"[CONTEXT] main => [SAMPLE] y\" 1 0 9 9 0\n");
    assert_near(inclusive(ask("%s", path), "f > x", SAMPLED), 29);
    assert_near(inclusive(ask("%s", path), "main > y", SAMPLED), 9);
}

Test(tau, samples_of_cut_paths_show_in_one_place)
{
    const struct answer *tree = ask("tau/cut-sampled");
    assert_near(inclusive(tree, "main", SAMPLED), 83);
    assert_near(inclusive(tree, "main > a > c > hot", SAMPLED), 18);
    assert_near(inclusive(tree, "main > b > c > warm", SAMPLED), 21);
    assert_near(exclusive(tree, "main > a > c > d > hot > hot > hot", SAMPLED), 44);
    assert_near(inclusive(tree, "main > b > c > d", SAMPLED), 0);
    assert_near(inclusive(tree, "main > b > c > d", "TIME"), 25);
    assert_near(inclusive(tree, "main > a > c > d", "TIME"), 15);
    cr_assert_null(row_at(tree, "main > b > c > hot"));

    const struct answer *callers = ask("--view=callers tau/cut-sampled");
    assert_near(inclusive(callers, "hot", SAMPLED), 62);
    assert_near(inclusive(callers, "hot > hot", SAMPLED), 44);
    assert_near(inclusive(callers, "c", "TIME"), 80);
    assert_near(exclusive(ask("--view=flat --group-by=line tau/cut-sampled"), "h.c:7", SAMPLED),
                62);
}

Test(tau, symbols_name_addresses)
{
    const struct answer *tree = ask("--symbols=tau/sampled/symbols.txt tau/sampled");
    assert_near(inclusive(tree, "main > worker", "TIME"), 30);
    cr_assert_str_eq(row_at(tree, "main > worker > poll(int)")->module, "net");
    assert_contains(refusal("--symbols=absent tau/sampled"), "absent");
}

Test(tau, kernel_profiles)
{
    const struct answer *flat = ask("--view=flat tau/ktau");
    cr_assert_eq(flat->threads, 2);
    assert_near(total(flat, "Time"), 25);
    assert_near(inclusive(flat, "sys_write()", "Time"), 4000010);
    assert_near(exclusive(flat, "schedule()", "Time"), 0);
    assert_near(calls(flat, "<unknown procedure>"), 3);
    assert_contains(flat->facts, "Event_do_IRQ(): count 12\n");
}

Test(tau, kernel_group_sums_are_skipped)
{
    const char *path = profile_of("profile.0.0.0", "\"read()\" 1 0 4 4 0 GROUP=\"KTAU_SYSCALL\"\n"
                                                   "\"SYSCALL\" 1 0 4 4 0 GROUP=\"KERNEL_GROUPS\"\n"
                                                   "\"f\" 1 0 1 1 0 GROUP=\"TAU_PARAMETRIC\"\n");
    assert_near(total(ask("%s", path), "TIME"), 5);
}
