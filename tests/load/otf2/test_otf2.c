#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"
#include "tests/support/summaries.h"

#include <unistd.h>

Test(otf2, regions_nest_and_bytes_belong_to_their_calls)
{
    const struct answer *tree = ask("otf2/waits");
    cr_assert_str_eq(tree->format, "otf2");
    cr_assert_eq(tree->threads, 3);
    cr_assert_str_empty(tree->warnings);
    assert_near(total(tree, "time"), 75);
    assert_near(exclusive(tree, "main > solve", "time"), 15);
    assert_near(calls(tree, "main > MPI_Send"), 3);
    assert_near(exclusive(tree, "main > MPI_Send", "bytes_sent"), 130);
    assert_near(exclusive(tree, "main > MPI_Wait", "bytes_received"), 30);
    assert_near(total(tree, "bytes_received"), 154);
    cr_assert_str_eq(row_at(tree, "main > MPI_Send")->module, "mpi");
    cr_assert_null(row_at(tree, "main > MPI_Send")->file);
    cr_assert_str_eq(row_at(tree, "main > solve")->file, "heat.c");
    assert_contains(printed("--report --thread=2 otf2/waits/traces.otf2"),
                    "MPI Rank 2 Master thread");
}

Test(otf2, a_receive_waits_for_the_send_that_matches_its_posting)
{
    const struct answer *tree = ask("otf2/waits");
    assert_near(exclusive(tree, "main > MPI_Recv", "late sender"), 4);
    assert_near(exclusive(tree, "main > MPI_Wait", "late sender"), 3);
    assert_near(total(ask("--rank=2 otf2/waits"), "late sender"), 0);
}

Test(otf2, a_collective_waits_for_the_last_member_or_for_its_root)
{
    const struct answer *tree = ask("otf2/waits");
    assert_near(exclusive(tree, "main > MPI_Allreduce", "wait at collective"), 9);
    assert_near(exclusive(tree, "main > MPI_Bcast", "wait at collective"), 1.5);
    assert_near(exclusive(tree, "main > MPI_Reduce", "wait at collective"), 3);
}

Test(otf2, nonblocking_collectives_match_in_the_order_of_their_starts)
{
    const struct answer *tree = ask("otf2/nonblocking");
    assert_near(exclusive(tree, "MPI_Wait", "wait at collective"), 5);
    assert_near(total(tree, "wait at collective"), 5);
    assert_near(total(tree, "bytes_sent"), 32);
}

Test(otf2, the_schedule_tells_for_whom_a_rank_waited)
{
    struct profile *profile = loaded(FIXTURES "/otf2/waits");
    const schedule_list *waits = &profile->times.schedules[0];
    const double starts[] = {1, 12, 18, 21};
    const uint32_t late[] = {2, 2, 1, 2};
    cr_assert_eq(waits->count, COUNT_OF(late));
    for (size_t at = 0; at < COUNT_OF(late); at++) {
        cr_assert_eq(waits->items[at].kind, SCHEDULE_WAITS_FOR);
        cr_assert_eq(waits->items[at].number, late[at]);
        assert_near(time_in_seconds(waits->items[at].when.from), starts[at]);
    }
    cr_assert_eq(profile->times.schedules[2].count, 0);
    profile_free(profile);
}

Test(otf2, a_range_of_time_clips_waits_and_leaves_counters_out)
{
    const struct answer *start = ask("--time=0:5.25 otf2/waits");
    assert_near(total(start, "time"), 15.75);
    assert_near(total(start, "bytes_sent"), 100);
    assert_near(total(start, "bytes_received"), 0);
    assert_near(total(ask("--time=2:3 otf2/waits"), "late sender"), 1);
    cr_assert_eq(ask("--time=0: --thread=0 otf2/gpu")->metrics.count, 2);
}

Test(otf2, clocks_that_disagree_give_no_waits)
{
    const struct answer *tree = ask("otf2/skewed");
    assert_contains(tree->warnings, "clocks disagree by at least 8 s");
    cr_assert_eq(tree->metrics.count, 3);
    assert_near(total(tree, "bytes_received"), 4);
}

Test(otf2, a_kernel_stands_under_its_call_site_and_an_idle_gpu_costs_nothing)
{
    const struct answer *tree = ask("otf2/gpu");
    assert_near(total(tree, "gpu time"), 4.5);
    assert_near(inclusive(tree, "heat > main > hipLaunchKernel > stencil", "gpu time"), 4);
    assert_near(inclusive(tree, "<no launch> > reduce", "gpu time"), 0.5);
    cr_assert_str_eq(row_at(tree, "heat")->kind, "entry");
    assert_contains(printed("--report --thread=1 otf2/gpu"), "MPI Rank 0 HIP[1:4]");
}

Test(otf2, counters_are_differences_and_a_leave_closes_what_is_inside)
{
    const struct answer *tree = ask("otf2/gpu");
    assert_near(inclusive(tree, "heat", "time"), 10);
    assert_near(inclusive(tree, "heat > main > never left", "time"), 5);
    assert_near(inclusive(tree, "heat > main", "PAPI_TOT_CYC"), 1100);
    assert_near(exclusive(tree, "heat > main", "PAPI_TOT_CYC"), 90);
    assert_near(total(ask("--thread=0 otf2/gpu"), "PAPI_TOT_CYC"), 1100);
}

/* Returns the folder of a copy, in which the command has run. */
static const char *changed(const char *command)
{
    const char *folder = keep(format_text("%s/run", scratch_folder()));
    shell("rm -rf %s && cp -R " FIXTURES "/otf2/waits %s && cd %s && %s", folder, folder, folder,
          command);
    return folder;
}

Test(otf2, a_missing_or_cut_location_is_told_and_the_rest_is_kept)
{
    const struct answer *missing = ask("%s", changed("rm traces/1.evt"));
    assert_contains(missing->warnings, "traces/1.evt: missing");
    assert_near(total(missing, "time"), 50);
    assert_near(total(missing, "wait at collective"), 0);
    assert_contains(ask("%s", changed("rm traces/1.def"))->warnings, "traces/1.def: missing");

    const char *folder = changed("true");
    const char *events = keep(format_text("%s/traces/2.evt", folder));
    for (off_t size = 200; size >= 0; size--) {
        cr_assert_eq(truncate(events, size), 0);
        const struct answer *cut = ask("%s", folder);
        assert_contains(cut->warnings, "traces/2.evt: ");
        cr_assert(total(cut, "time") >= 50 && total(cut, "time") < 75, "at %d bytes", (int)size);
        cr_assert_leq(calls(cut, "main"), 3, "at %d bytes", (int)size);
        cr_assert_null(row_at(cut, "main > main"), "at %d bytes", (int)size);
    }
}

Test(otf2, a_newline_after_the_end_of_a_file_changes_nothing)
{
    const struct answer *tree =
        ask("%s", changed("for f in traces.* traces/*; do echo >>$f; done"));
    cr_assert_str_empty(tree->warnings);
    assert_near(total(tree, "time"), 75);
}

Test(otf2, what_cannot_be_read_is_refused_by_its_cause)
{
    assert_contains(refusal("%s", changed("truncate -s 300 traces.def")),
                    "traces.def: the trace's definitions are truncated");
    assert_contains(refusal("%s", changed("rm traces.def")),
                    "traces.def: the trace's definitions cannot be read");
    assert_contains(refusal("%s", changed("rm -r traces")), "traces/ are missing or damaged");
    assert_contains(refusal("%s", changed("truncate -s 50 traces.otf2")),
                    "anchor file is truncated");
    assert_contains(refusal("%s", changed("gzip traces.otf2")), "not gzipped");
    assert_contains(refusal("otf2/waits otf2/gpu"), "a second trace");
}

Test(otf2, the_late_rank_is_named_although_waits_for_another_lie_between)
{
    assert_contains(finding(summary_of("otf2/alternating"), 0), "Rank 2 has too much work");
}
