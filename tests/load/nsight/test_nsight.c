#include "tests/support/ask.h"
#include "tests/support/shell.h"

#include <sqlite3.h>
#include <sys/stat.h>

#define CUDA "nsight-systems/cuda"
#define EXPORT FIXTURES "/" CUDA "/report.sqlite"
#define REPORT "NVIDIA Tegra Profiler Report 1"

#define STRINGS                                                                                    \
    "CREATE TABLE StringIds (id, value); INSERT INTO StringIds VALUES (1, 'a'), (2, 'b');"
#define RANGES                                                                                     \
    "CREATE TABLE NVTX_EVENTS (start, end, eventType, text, globalTid); INSERT INTO NVTX_EVENTS "  \
    "VALUES "

static const char *database(const char *name, const char *statements)
{
    const char *path = scratch_text(name, "");
    sqlite3 *handle;
    cr_assert_eq(sqlite3_open(path, &handle), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(handle, "PRAGMA synchronous = OFF", NULL, NULL, NULL), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(handle, statements, NULL, NULL, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(handle));
    sqlite3_close(handle);
    return path;
}

Test(nsight, calls_nest_in_ranges_and_operations_stand_under_their_launches)
{
    const struct answer *tree = ask(CUDA);
    cr_assert_str_eq(tree->format, "nsight-systems");
    assert_near(total(tree, "time"), 8);
    assert_near(total(tree, "gpu time"), 5.25);
    assert_near(calls(tree, "solve > step"), 2);
    assert_near(calls(tree, "solve > step > cudaLaunchKernel"), 1);
    assert_near(exclusive(tree, "solve > step", "time"), 1.5);
    assert_near(exclusive(tree, "solve > cuMemAlloc_v2 > ioctl", "time"), 0.5);
    assert_near(inclusive(tree, "solve > step > cudaLaunchKernel > saxpy(int, float*)", "gpu time"),
                4);
    assert_near(
        inclusive(tree, "solve > step > cudaMemcpy > Memcpy DtoH (Device -> Pageable)", "gpu time"),
        1);
    assert_near(inclusive(tree, "<no launch> > Memcpy HtoD (Unknown -> Managed)", "gpu time"),
                0.25);
    cr_assert_str_eq(row_at(tree, "solve")->module, "solver");
    cr_assert_str_eq(row_at(tree, "solve > step")->module, "nvtx");
    cr_assert_str_eq(row_at(tree, "solve > cuMemAlloc_v2")->module, "cuda_driver");
}

Test(nsight, a_thread_that_only_sleeps_is_left_out_and_streams_follow_the_cpu)
{
    const struct answer *tree = ask(CUDA);
    cr_assert_eq(tree->threads, 4);
    cr_assert_null(row_at(tree, "poll"));
    assert_contains(tree->caveats, "the system calls of 1 thread without");
    assert_contains(printed("--report --thread=0 " CUDA), "thread 5 (heat)");
    assert_contains(printed("--report --thread=3 " CUDA), "GPU 0 stream 9");
    const char *alone =
        database("osrt.sqlite", STRINGS "CREATE TABLE OSRT_API (start, end, globalTid, nameId);"
                                        "INSERT INTO OSRT_API VALUES (0, 2e9, 1, 1);");
    assert_near(inclusive(ask("%s", alone), "a", "time"), 2);
}

Test(nsight, waiting_in_a_system_call_is_no_work)
{
    const char *path = database(
        "osrt.sqlite", "CREATE TABLE StringIds (id, value); INSERT INTO StringIds VALUES (1, "
                       "'futex'), (2, 'poll');"
                       "CREATE TABLE OSRT_API (start, end, globalTid, nameId);"
                       "INSERT INTO OSRT_API VALUES (0, 2e9, 1, 1), (2e9, 5e9, 1, 2);" RANGES
                       "(0, 9e9, 59, 'step', 1);");
    const struct answer *activities = ask("--group-by=activity %s", path);
    assert_near(exclusive(activities, "threading", "time"), 2);
    assert_near(exclusive(activities, "idle", "time"), 3);
    assert_near(exclusive(activities, "compute", "time"), 4);
}

Test(nsight, samples_have_a_root_of_their_own_and_no_calls)
{
    const struct answer *tree = ask(CUDA);
    assert_near(total(tree, "samples"), 3);
    assert_near(exclusive(tree, "<cpu samples> > main", "samples"), 1);
    assert_near(exclusive(tree, "<cpu samples> > main > [libcuda.so.1]", "samples"), 1);
    assert_near(calls(tree, "<cpu samples> > main"), NAN);
    assert_near(total(ask("--thread=1 " CUDA), "samples"), 1);
}

Test(nsight, samples_alone_are_drawn_on_the_timeline)
{
    const char *path =
        database("t.sqlite", STRINGS
                 "CREATE TABLE COMPOSITE_EVENTS (id, start, globalTid);"
                 "INSERT INTO COMPOSITE_EVENTS VALUES (1, 0, 1), (2, 1e9, 1), (3, 2e9, 1);");
    assert_near(total(ask("%s", path), "samples"), 3);
    assert_contains(printed("--report=json --view=timeline %s", path), "[unknown]");
}

Test(nsight, a_range_of_time_counts_from_the_first_kept_slice)
{
    const struct answer *tree = ask("--time=1:3 " CUDA);
    assert_near(total(tree, "time"), 2);
    assert_near(total(tree, "gpu time"), 1.25);
    assert_near(total(tree, "samples"), 1);
}

Test(nsight, a_correlation_id_holds_within_its_process)
{
    const char *path = database(
        "two.sqlite", STRINGS
        "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);"
        "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (0, 1, 1 << 24, 8, 1), (0, 1, 2 << 24, 8, "
        "2);"
        "CREATE TABLE CUPTI_ACTIVITY_KIND_GRAPH_TRACE (start, end, globalPid, correlationId, "
        "graphId);"
        "INSERT INTO CUPTI_ACTIVITY_KIND_GRAPH_TRACE VALUES (0, 1e9, 1 << 24, 8, 3), (0, 2e9, 2 << "
        "24, 8, 3);");
    const struct answer *tree = ask("%s", path);
    assert_near(inclusive(tree, "a > CUDA graph 3", "gpu time"), 1);
    assert_near(inclusive(tree, "b > CUDA graph 3", "gpu time"), 2);
    assert_contains(tree->caveats, "--cuda-graph-trace=node");
    assert_near(total(ask("--rank=1 %s", path), "gpu time"), 2);
}

Test(nsight, files_are_ranks_on_one_clock_and_a_wait_counts_once)
{
    for (int rank = 0; rank < 2; rank++)
        database(
            rank ? "run/a.sqlite" : "run/b.sqlite",
            keep(format_text(
                STRINGS
                "CREATE TABLE MPI_START_WAIT_EVENTS (start, end, globalTid, textId);"
                "INSERT INTO MPI_START_WAIT_EVENTS VALUES (0, 3e9, 9, %d), (0, 3e9, 9, %d);"
                "CREATE TABLE MPI_RANKS (globalTid, rank); INSERT INTO MPI_RANKS VALUES (9, %d);"
                "CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs);"
                "INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (170000000%d000000000);",
                rank + 1, rank + 1, rank, rank)));
    const struct answer *first = ask("--rank=0 %s/run", scratch_folder());
    cr_assert_str_empty(first->warnings);
    assert_near(calls(first, "a"), 1);
    assert_near(total(first, "time"), 3);
    assert_near(inclusive(ask("--time=0:2 %s/run", scratch_folder()), "b", "time"), 1);
}

Test(nsight, a_rank_without_a_file_is_told)
{
    const char *path =
        database("t.sqlite", STRINGS RANGES "(0, 1, 59, 'f', 1 << 24), (0, 1, 59, 'f', 2 << 24);"
                                            "CREATE TABLE MPI_RANKS (globalTid, rank); INSERT INTO "
                                            "MPI_RANKS VALUES (1 << 24, 0), (2 << 24, 2);");
    assert_contains(ask("%s", path)->warnings, "rank 1 has none");
}

Test(nsight, an_open_range_lasts_to_the_end_and_a_row_without_times_is_told)
{
    const struct answer *tree =
        ask("%s", database("t.sqlite", STRINGS RANGES "(1e9, NULL, 59, 'open', 1), (2e9, 5e9, 59, "
                                                      "'whole', 1), (4e9, 3e9, 59, 'backward', 1), "
                                                      "('soon', 3e9, 59, 'text', 1);"));
    assert_near(inclusive(tree, "open", "time"), 4);
    assert_near(inclusive(tree, "open > whole", "time"), 3);
    assert_contains(tree->warnings, "2 of its rows have no usable times");
}

Test(nsight, an_export_may_be_gzipped_piped_or_oddly_named_and_leaves_nothing_behind)
{
    const char *folder = scratch_folder();
    struct outcome outcome = shell(
        "cd %s && export TMPDIR=$PWD && cp " EXPORT " 'a%%20?#.db' && gzip <" EXPORT " >b.gz && "
        "for f in a* b.gz -; do " PROGRAM " --report=json \"$f\" <b.gz | grep -c saxpy; done; ls",
        folder);
    cr_assert_str_eq(outcome.output, "1\n1\n1\na%20?#.db\nb.gz\n");
}

Test(nsight, bad_databases_are_refused_by_their_cause)
{
    assert_contains(refusal("%s", database("empty.sqlite", STRINGS)), "nsys profile -t");
    assert_contains(
        refusal("%s", database("view.sqlite", STRINGS
                               "CREATE VIEW NVTX_EVENTS AS WITH RECURSIVE n(start) AS (SELECT 1 "
                               "UNION ALL SELECT start FROM n) SELECT * FROM n;")),
        "nsys profile -t");
    shell("head -c 3000 " EXPORT " >%s/cut.sqlite", scratch_folder());
    assert_contains(refusal("%s/cut.sqlite", scratch_folder()), "cut.sqlite: truncated or damaged");
}

Test(nsight, a_report_is_read_once_through_an_export_that_is_not_older)
{
    const char *report = scratch_text("run/report.nsys-rep", REPORT);
    shell("cp " EXPORT " %s/run", scratch_folder());
    assert_near(total(ask("%s", report), "time"), 8);
    const struct answer *both = ask("%s/run", scratch_folder());
    assert_near(total(both, "time"), 8);
    cr_assert_str_empty(both->warnings);
    shell("touch -d yesterday %s/run/report.sqlite", scratch_folder());
    struct outcome stale =
        shell("PATH=/nowhere " PROGRAM " --report %s/run 2>&1", scratch_folder());
    assert_contains(stale.output, "its export is older; where it is installed, run: nsys export");
}

static struct outcome with_nsys(const char *script)
{
    chmod(scratch_text("bin/nsys", keep(format_text("#!/bin/sh\n%s\n", script))), 0755);
    scratch_text("tmp/keep", "");
    scratch_text("report.nsys-rep", REPORT);
    return shell("cd %s; TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH " PROGRAM
                 " --report report.nsys-rep 2>&1; echo left: $(ls tmp).",
                 scratch_folder());
}

Test(nsight, nsys_exports_a_report_and_its_failure_is_told)
{
    struct outcome good = with_nsys("test $1 = export && cp " EXPORT " $9");
    assert_contains(good.output, "saxpy");
    assert_contains(good.output, "left: keep.");
    struct outcome bad = with_nsys("cp " EXPORT " $9; echo 'too new' >&2; exit 1");
    assert_contains(bad.output, "report.nsys-rep: nsys export failed: too new\nleft: keep.");
}
