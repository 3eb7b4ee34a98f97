/* Which files are the ranks of one run: lost ones, pieces of a process, and separate runs. */
#include "model/profile.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"

#define WORK "cycles: \n\t1190 work+0x10 (/opt/app)\n\n"

static const char *missing_from(const char *path)
{
    struct profile *profile = loaded(path);
    const char *missing =
        keep(format_text("%s", profile->incomplete_warning ? profile->incomplete_warning : ""));
    profile_free(profile);
    return missing;
}

static double samples_of_rank(int rank)
{
    return total(ask("--rank=%d %s", rank, scratch_folder()), "samples");
}

Test(rank_files, an_empty_or_damaged_file_keeps_its_rank)
{
    scratch_text("r0.folded", "main;f 1\n");
    scratch_text("r1.folded", "");
    scratch_bytes("r2.folded", "\0\0\0\0", 4);
    scratch_text("r3.folded", "main;f 8\n");
    assert_contains(missing_from(scratch_folder()), "r1.folded: the file is empty");
    assert_contains(ask("%s", scratch_folder())->warnings, "r2.folded: the file is damaged");
    assert_near(samples_of_rank(3), 8);
}

Test(rank_files, the_only_file_that_is_left_keeps_its_rank)
{
    scratch_text("r0.folded", "");
    scratch_text("r1.folded", "main;f 8\n");
    assert_near(samples_of_rank(1), 8);
}

Test(rank_files, a_named_file_is_a_lost_rank_only_if_it_is_named_like_the_others)
{
    const char *good = scratch_text("r0.out", "main;f 1\n");
    assert_contains(ask("%s %s", good, scratch_text("r1.out", ""))->warnings, "r1.out");
    assert_contains(refusal("%s %s", good, scratch_text("notes", "")), "notes: empty");
}

Test(rank_files, a_gap_in_the_numbers_of_a_folder_is_a_lost_rank)
{
    scratch_text("r0.folded", "main;f 1\n");
    scratch_text("r2.folded", "main;f 2\n");
    scratch_text("r4.folded", "main;f 4\n");
    cr_assert_str_empty(missing_from(scratch_folder()));
    scratch_text("r1.folded", "main;f 8\n");
    assert_contains(missing_from(scratch_folder()), "none for rank 3");
    assert_near(samples_of_rank(4), 4);
}

Test(rank_files, a_gap_in_the_ranks_that_files_state_is_a_lost_rank)
{
    const char *timer =
        "1 templated_functions_MULTI_TIME\n# Name Calls Subrs Excl Incl ProfileCalls\n"
        "\"main\" 1 0 7 7 0 GROUP=\"TAU_USER\"\n0 aggregates\n";
    scratch_text("profile.0.0.0", timer);
    scratch_text("profile.0.0.1", timer);
    scratch_text("profile.1.0.0", timer);
    scratch_text("profile.3.0.0", timer);
    assert_contains(missing_from(scratch_folder()), "none for rank 2");
}

Test(rank_files, a_file_that_is_found_by_its_content_is_missed_when_it_has_none)
{
    const char *trace = "[{\"ph\":\"X\",\"name\":\"f\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":5}]";
    scratch_text("left.json", trace);
    scratch_text("settings.json", "{\"steps\": 5}");
    scratch_text("right.json", trace);
    cr_assert_str_empty(missing_from(scratch_folder()));
    scratch_text("middle.json", "");
    assert_contains(missing_from(scratch_folder()), "middle.json");
}

Test(rank_files, a_file_that_is_cut_short_is_incomplete)
{
    assert_contains(missing_from(scratch_text("in", "a;b 2\na;c")), "truncated");
}

static const char *recorded(const char *name, const char *host, const char *samples)
{
    return scratch_text(name, keep(format_text("# hostname : %s\n%s", host, samples)));
}

Test(rank_files, pieces_of_a_process_are_one_rank)
{
    recorded("a.1.perf", "n1", "app 5/5 1.0: 1 " WORK "app 5/5 2.0: 2 " WORK);
    recorded("a.2.perf", "n1", "app 6/6 8.0: 4 " WORK "app 5/5 9.0: 8 " WORK);
    recorded("a.3.perf", "n1", "app 6/6 10.0: 16 " WORK);
    recorded("b.1.perf", "n2", "app 5/5 20.0: 32 " WORK);
    const struct answer *all = ask("%s", scratch_folder());
    cr_assert_eq(all->threads, 3);
    cr_assert_str_empty(all->warnings);
    assert_near(total(ask("--rank=0 %s", scratch_folder()), "cycles"), 31);
    assert_near(total(ask("--thread=1 %s", scratch_folder()), "cycles"), 20);
    assert_near(total(ask("--rank=1 %s", scratch_folder()), "cycles"), 32);
}

Test(rank_files, processes_of_one_number_at_one_time_are_two_ranks)
{
    recorded("a.perf", "n1", "app 1/1 1.0: 1 " WORK "app 1/1 3.0: 1 " WORK);
    recorded("b.perf", "n1", "app 1/1 2.0: 1 " WORK "app 1/1 4.0: 1 " WORK);
    cr_assert_eq(ask("%s", scratch_folder())->threads, 2);
}

Test(rank_files, files_of_one_host_without_a_common_moment_are_separate_runs)
{
    const char *before = recorded("before", "n1", "app 5/5 1.0: 1 " WORK "app 5/5 2.0: 1 " WORK);
    const char *after = recorded("after", "n1", "app 9/9 7.0: 1 " WORK);
    const char *warnings = ask("%s %s", before, after)->warnings;
    assert_contains(warnings, "before ended before");
    assert_contains(warnings, "--baseline, --repeats or --series");

    const char *other_host = recorded("other", "n2", "app 9/9 7.0: 1 " WORK);
    cr_assert_str_empty(ask("%s %s", before, other_host)->warnings);
    const char *during = recorded("during", "n1", "app 7/7 1.5: 1 " WORK "app 7/7 8.0: 1 " WORK);
    cr_assert_str_empty(ask("%s %s %s", before, during, after)->warnings);
}

Test(rank_files, calendar_times_tell_separate_runs_on_any_hosts)
{
    const char *monday = recorded("monday", "n1", "app 5/5 1700000000.0: 1 " WORK);
    const char *tuesday = recorded("tuesday", "n2", "app 9/9 1700086400.0: 1 " WORK);
    assert_contains(ask("%s %s", monday, tuesday)->warnings, "separate runs");
}

Test(rank_files, an_old_perf_data_does_not_hide_the_ranks)
{
    cr_assert_eq(shell("cd %s && for name in perf r0 r1; do cp " FIXTURES
                       "/perf-data/events-by-id/perf.data $name.data; done",
                       scratch_folder())
                     .status,
                 0);
    struct profile *profile = loaded(scratch_folder());
    cr_assert_eq(profile->files.count, 2);
    profile_free(profile);
    assert_contains(ask("%s", scratch_folder())->warnings, "left out: ");

    cr_assert_eq(shell("cd %s && touch -d '1 hour ago' r?.data", scratch_folder()).status, 0);
    profile = loaded(scratch_folder());
    cr_assert_eq(profile->files.count, 1);
    profile_free(profile);
    assert_contains(ask("%s", scratch_folder())->warnings, "r0.data");
}

/* Thread N spends N microseconds in a task of its own, and 5 in one that it shares with the next.
 */
Test(rank_files, the_spread_of_a_row_that_few_of_many_threads_have)
{
    enum { THREADS = 400 };
    struct text_stream trace;
    text_stream_open(&trace);
    for (int at = 1; at <= THREADS; at++) {
        fprintf(trace.out,
                "%c{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"run\",\"ts\":0,\"dur\":900},"
                "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"own%d\",\"ts\":1,\"dur\":%d},"
                "{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":\"pair%d\",\"ts\":800,\"dur\":5}",
                at == 1 ? '[' : ',', at, at, at, at, at, (at + 1) / 2);
        scratch_text(keep(format_text("ranks/%d.folded", at)),
                     keep(format_text("run;own%d %d\nrun;pair%d 5\n", at, at, (at + 1) / 2)));
    }
    const char *path = scratch_text("trace.json", keep(text_stream_close(&trace)));
    const struct answer *events = ask("--imbalance %s", path);
    assert_near(inclusive(events, "run > own7", "time max"), 7e-6);
    assert_near(inclusive(events, "run > own7", "time min"), 0);
    assert_near(exclusive(events, "run > pair3", "time mean"), 10e-6 / THREADS);
    assert_near(inclusive(events, "run", "time min"), 900e-6);

    const struct answer *stacks = ask("--imbalance --hide=run %s/ranks", scratch_folder());
    assert_near(exclusive(stacks, "own7", "samples max"), 7);
    assert_near(exclusive(stacks, "pair3", "samples imbalance"), 5 - 10.0 / THREADS);
}
