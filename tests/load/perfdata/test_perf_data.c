/* The containers and records of perf.data. tests/fixtures/perf-data/generate tells the values. */
#include "tests/support/ask.h"
#include "tests/support/loaded.h"
#include "tests/support/shell.h"

#define CLOCK "cpu-clock:u"

Test(perf_data, every_container_holds_the_same_run)
{
    static const char *const cases[] = {"frame-pointers",
                                        "big-endian",
                                        "gzipped",
                                        "pipe",
                                        "killed",
                                        "folder",
                                        "folder/perf.data",
#ifdef HAVE_ZSTD
                                        "zstd"
#endif
    };
    const char *wanted = printed("--report=folded perf-data/frame-pointers");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct answer *tree = ask("perf-data/%s", cases[i]);
        cr_assert_str_eq(tree->format, "perf-data");
        assert_near(inclusive(tree, "app", CLOCK), 15);
        cr_assert_str_eq(printed("--report=folded perf-data/%s", cases[i]), wanted, "%s", cases[i]);
    }
}

#ifndef HAVE_ZSTD
Test(perf_data, a_build_without_libzstd_says_so)
{
    assert_contains(refusal("perf-data/zstd"), "built without libzstd");
}
#endif

#ifndef HAVE_ELFUTILS
Test(perf_data, a_build_without_elfutils_says_so)
{
    const struct answer *flat = ask("--view=flat perf-data/frame-pointers");
    assert_near(exclusive(flat, "[app]", CLOCK), 15);
    assert_contains(flat->warnings, "built without elfutils");
}
#endif

Test(perf_data, a_pipe_is_read_from_standard_input)
{
    struct outcome outcome = shell("cat " FIXTURES "/perf-data/pipe/perf.data | " PROGRAM
                                   " --report=json - 2>/dev/null");
    assert_contains(outcome.output, "\"total\": 15");
}

Test(perf_data, the_header_tells_of_the_machine)
{
    const struct answer *tree = ask("perf-data/big-endian");
    assert_contains(tree->facts, "perf: hostname: node7");
    assert_contains(tree->facts, "perf: cmdline: perf record\n");
    cr_assert_str_eq(tree->metrics.items->unit, "nanoseconds");
}

Test(perf_data, a_killed_or_cut_recording_opens_with_a_warning)
{
    assert_contains(ask("perf-data/killed")->warnings, "perf was killed");
    const char *cut = scratch_text("cut", "");
    shell("head -c 600 " FIXTURES "/perf-data/frame-pointers/perf.data > %s", cut);
    const struct answer *tree = ask("%s", cut);
    assert_near(total(tree, CLOCK), 3);
    assert_contains(tree->warnings, "truncated or damaged at byte 552");
}

Test(perf_data, an_id_picks_the_event_and_one_without_samples_is_no_metric)
{
    static const char *const cases[] = {"events-by-id", "events-by-identifier"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct answer *tree = ask("perf-data/%s", cases[i]);
        cr_assert_eq(tree->metrics.count, 2);
        assert_near(inclusive(tree, "app", CLOCK), 15);
        assert_near(inclusive(tree, "app", "faults"), 64);
    }
}

Test(perf_data, a_group_is_charged_what_its_counters_gained)
{
    const struct answer *tree = ask("perf-data/group");
    assert_near(total(tree, CLOCK), 200);
    assert_near(total(tree, "faults"), 9);
}

Test(perf_data, an_event_in_two_groups_is_two_metrics)
{
    const struct answer *tree = ask("perf-data/repeated-event");
    assert_near(total(tree, CLOCK), 15);
    assert_near(total(tree, CLOCK " #2"), 14);
    cr_assert_str_eq(tree->metrics.items->unit, "nanoseconds");
}

Test(perf_data, a_hybrid_processor_opens_on_the_sum_of_its_kinds_of_core)
{
    const struct answer *tree = ask("perf-data/hybrid");
    cr_assert_str_eq(tree->metrics.items->name, "cycles:u");
    cr_assert_str_eq(tree->metrics.items->unit, "cycles");
    assert_near(total(tree, "cycles:u"), 31);
    assert_near(total(tree, "cpu_atom/cycles/u"), 16);
    assert_near(total(ask("perf-data/hybrid/more/killed"), "cycles:u"), 31);

    tree = ask("%s", scratch_text("in", "app 7 1.0: 1 armv8_cortex_a53/cycles:P/: \n"
                                        "app 7 2.0: 2 armv8_cortex_a72/cycles:P/: \n"
                                        "app 7 3.0: 4 uncore_imc/cycles:P/: \n"));
    assert_near(total(tree, "cycles:P"), 3);
}

#ifdef HAVE_ZSTD
Test(perf_data, records_that_expand_without_end_are_refused)
{
    const char *path = scratch_text("in", "");
    for (int rounds = 0; rounds < 2; rounds++) {
        if (shell("python3 " SOURCE_DIR "/tests/bench/make-endless-perf-data %s %s", path,
                  rounds ? "--rounds" : "")
                .status)
            cr_skip_test("python3 is missing");
        assert_contains(refusal("%s", path), "unpacks past the limit of 32 MiB");
    }
}
#endif

Test(perf_data, threads_inherit_names_and_change_them)
{
    const struct answer *tree = ask("perf-data/tasks");
    cr_assert_eq(tree->threads, 4);
    assert_near(inclusive(tree, "app", CLOCK), 1 + 4 + 32);
    assert_near(inclusive(tree, "helper", CLOCK), 2);
    assert_near(exclusive(tree, "other > [unknown]", CLOCK), 8);
    assert_near(exclusive(tree, ":90 > [unknown]", CLOCK), 16);
}

Test(perf_data, files_are_ranks_and_an_old_one_is_left_out)
{
    assert_near(total(ask("perf-data/ranks"), CLOCK), 255);
    assert_near(total(ask("--thread=0 perf-data/ranks"), CLOCK), 15);
    struct profile *profile = loaded(FIXTURES "/perf-data/ranks");
    struct thread last = profile_thread(profile, 1);
    cr_assert_str_eq(last.file, "perf.data.10");
    cr_assert_str_eq(last.node, "node8");
    cr_assert(last.rank == 1 && last.process == 70 && last.number == 70);
    assert_near(profile->metrics.items->period, 255.0 / 8);
    profile_free(profile);
}

Test(perf_data, a_kernel_listing_holds_after_another_boot)
{
    const struct answer *flat =
        ask("--view=flat --symbols=perf-data/kernel/symbols.txt perf-data/kernel");
    assert_near(exclusive(flat, "__fill", CLOCK), 1 + 16);
    assert_near(inclusive(flat, "enter", CLOCK), 1 + 32 + 64);
    assert_near(exclusive(flat, "send", CLOCK), 2);
    assert_near(exclusive(flat, "[disk.ko]", CLOCK), 4);
    assert_near(exclusive(flat, "bpf_prog_1", CLOCK), 8);
    assert_near(inclusive(flat, "[unknown]", CLOCK), 16);

    flat = ask("--view=flat perf-data/kernel");
    assert_near(exclusive(flat, "[kernel.kallsyms]", CLOCK), 1 + 16 + 32 + 64);
    assert_contains(flat->warnings, "the kernel's frames have no names");
}

Test(perf_data, a_loss_counts_once_and_throttling_is_told)
{
    const struct answer *tree = ask("perf-data/replay_counts");
    assert_contains(tree->warnings, "12 samples (75.0%) were lost");
    assert_contains(tree->warnings, "throttled");
}

Test(perf_data, refusals_tell_the_cause_and_the_place)
{
    assert_contains(refusal("perf-data/replay_counts/more/aux"), "AUX trace");
    assert_contains(refusal("perf-data/replay_counts/more/stat"), "perf stat record");
    assert_contains(refusal("perf-data/replay_counts/more/idle"), "no samples");
    assert_contains(refusal("perf-data/replay_counts/more/no-size"), "224: damaged");
    assert_contains(refusal("perf-data/replay_counts/more/short"),
                    "224: damaged: a record of type 9");
    assert_contains(refusal("%s", scratch_text("in", "PERFILE2h")), "8: truncated or damaged");
}
