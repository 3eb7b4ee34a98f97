/* What is told when the files at hand are not one whole run, and what a run tells of itself. */
#include "base/path.h"
#include "base/scan.h"
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"

#define CALLGRIND "events: Ir\nfn=f\n1 5\n"
#define LAST_RANK "1.my-app-000010-000-7f0101-4242-0.metric-db"

static void copy_case(const char *folder, const char *then)
{
    cr_assert_eq(
        shell("cd '%s' && cp -R '" FIXTURES "/%s/.' . && %s", scratch_folder(), folder, then)
            .status,
        0);
}

static const char *warnings(void)
{
    return ask("%s", scratch_folder())->warnings;
}

Test(runs, a_missing_rank_is_told)
{
    copy_case("hpctoolkit-xml/ranks", "rm " LAST_RANK);
    assert_contains(warnings(), "do not add up to the total, but to 50% of T (s):Sum");
}

Test(runs, a_run_with_a_missing_rank_is_kept_with_its_whole_cost)
{
    copy_case("hpctoolkit-xml/ranks", "rm " LAST_RANK);
    const char *folder = scratch_folder();
    const struct answer *original = ask("%s", folder);
    assert_contains(shell(PROGRAM " --report=pprof %s 2>&1 >%s/all", folder, folder).output,
                    "warning: kept without its ranks and threads");
    const struct answer *kept = ask("%s/all", folder);
    assert_contains(kept->caveats, "kept without its ranks and threads");
    assert_near(total(kept, "T (s):Sum"), 1e9 * total(original, "T (s):Sum"));
    array_each (row, &original->rows)
        assert_near(inclusive(kept, row->path, "T (s):Sum"),
                    1e9 * inclusive(original, row->path, "T (s):Sum"));

    cr_assert_eq(shell(PROGRAM " --report=pprof --rank=2 %s 2>&1 >%s/one", folder, folder).status,
                 0);
    assert_near(total(ask("%s/one", folder), "T (s):Sum"),
                1e9 * total(ask("--rank=2 %s", folder), "T (s):Sum"));
}

Test(runs, a_rank_of_another_run_is_told)
{
    copy_case("hpctoolkit-xml/ranks", "cp " LAST_RANK " 1.other-000011-000-7f0101-9-0.metric-db");
    assert_contains(warnings(), "but to 150% of");
    assert_contains(warnings(), "different programs are added up: my-app in ");
}

Test(runs, ranks_that_cannot_be_listed_are_told)
{
    struct outcome outcome = shell("exec 2>&1 3<&- && ulimit -n 4 && exec " PROGRAM
                                   " --report '" FIXTURES "/hpctoolkit-xml/ranks'");
    cr_assert_eq(outcome.status, 0);
    assert_contains(outcome.output, "Too many open files; any files of single ranks");
}

Test(runs, the_name_of_a_metric_db_tells_its_node)
{
    struct profile *profile = loaded(FIXTURES "/hpctoolkit-xml/ranks");
    cr_assert_str_eq(profile_thread(profile, 2).node, "node 007f0101");
    cr_assert_eq(profile_thread(profile, 2).process, 4242);
    profile_free(profile);
}

Test(runs, another_profile_in_the_folder_is_named)
{
    const char *path = scratch_text("callgrind.out.1", CALLGRIND);
    scratch_text("notes.callgrind", "no profile\n");
    cr_assert_str_empty(warnings());
    scratch_text("cachegrind.out.2", CALLGRIND);
    scratch_text("run.folded", "main;f 3\n");
    assert_near(total(ask("%s", scratch_folder()), "Ir"), 5);
    assert_contains(warnings(), "/cachegrind.out.2 (callgrind)");
    assert_contains(warnings(), "/run.folded (stacks)");
    cr_assert_str_empty(ask("%s", path)->warnings);
}

Test(runs, an_older_run_of_tau_in_a_subfolder_is_named)
{
    copy_case("tau/multi", "cp '" FIXTURES "/tau/whole/profile.2.0.0' .");
    assert_contains(warnings(), "another profile, which is left out");
    assert_contains(warnings(), "/MULTI__");
}

Test(runs, traces_of_different_programs_are_told)
{
#define TRACE(source)                                                                              \
    "ret_dvm_Init TIME=0.1 LINE=1 FILE=" source "\nEvent_dvm_exit TIME=0.1 LINE=2 FILE=" source "\n"
    scratch_text("p0_0.ptr", TRACE("heat.cdv"));
    scratch_text("p1_1.ptr", TRACE("heat.cdv"));
    cr_assert_str_empty(warnings());
    scratch_text("p2_2.ptr", TRACE("wave.cdv"));
    assert_contains(warnings(), "different programs are added up: heat.cdv in ");
}

Test(runs, simulations_of_different_programs_are_told)
{
#define TABLE(program) "kernel line : count latency\n" program ".1.sm_70.ptx 9 : 1 2\n"
    const char *first = scratch_text("a/gpgpu_inst_stats.txt", TABLE("heat"));
    const char *second = scratch_text("b/gpgpu_inst_stats.txt", TABLE("wave"));
    assert_contains(ask("%s %s", first, second)->warnings, "programs are added up: heat in ");
}

Test(runs, the_ptx_that_was_found_is_among_the_files)
{
    struct profile *profile = loaded(FIXTURES "/gpgpu-sim/cuda-lines");
    cr_assert_eq(profile->files.count, 2);
    cr_assert(ends_with(profile->files.items[1], ".ptx"));
    cr_assert(path_is_regular(profile->files.items[1]));
    profile_free(profile);
}

Test(runs, hpctoolkit_tells_periods_and_the_unit_of_the_kernels_clock)
{
#define METRIC(id, name, period)                                                                   \
    "<Metric i='" id "' n='" name "'><Info><NV n='units' v='events'/><NV n='period' v='" period    \
    "'/></Info></Metric>"
    struct profile *profile = loaded(scratch_text(
        "experiment.xml",
        "<HPCToolkitExperiment version='2.2'><SecCallPathProfile><SecHeader><MetricTable>" METRIC(
            "0", "PAPI_TOT_CYC", "4000")
            METRIC("1", "perf::cpu-clock", "1") "</MetricTable></SecHeader><SecCallPathProfileData/"
                                                "></SecCallPathProfile></HPCToolkitExperiment>"));
    assert_near(loaded_metric(profile, "PAPI_TOT_CYC")->period, 4000);
    cr_assert_null(loaded_metric(profile, "PAPI_TOT_CYC")->unit);
    assert_near(loaded_metric(profile, "perf::cpu-clock")->period, 0);
    cr_assert_str_eq(loaded_metric(profile, "perf::cpu-clock")->unit, "ns");
    profile_free(profile);
}
