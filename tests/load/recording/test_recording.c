/* The recorder's logs, as tests/fixtures/recording/generate writes them. */
#include "base/bytes.h"
#include "load/load.h"
#include "tests/support/ask.h"
#include "tests/support/shell.h"

#define WALL "wall time"
#define CPU "cpu time"
#define STATES "recording/states"
#define RANKS "recording/ranks"
#define SOLVE "app > main > solve"

static struct profile *load_fixture(const char *name)
{
    const char *path = keep(format_text("%s/%s", FIXTURES, name));
    struct error error = {0};
    struct profile *profile = load_profile(&path, 1, &(struct load_options){0}, &error);
    cr_assert_not_null(profile, "%s", error.text);
    return profile;
}

Test(recording, each_state_has_its_row_and_its_metrics)
{
    const struct answer *tree = ask(STATES);
    cr_assert_str_eq(tree->format, "recording");
    assert_near(total(tree, WALL), 4 + 3 + 0.5);
    assert_near(total(tree, CPU), 1.5);
    assert_near(inclusive(tree, SOLVE, WALL), 0.99 + 0.5 + 0.1);
    assert_near(inclusive(tree, SOLVE, CPU), 0.99 + 0.1);
    assert_near(inclusive(tree, SOLVE " > <waiting for a core>", WALL), 0.5);
    assert_near(inclusive(tree, "app > main > dump > write", WALL), 2);
    assert_near(inclusive(tree, "app > main > dump > write", CPU), 0);
    assert_near(inclusive(tree, "app > <not sampled>", CPU), 0.01);
    assert_near(inclusive(tree, "app > <asleep> > do_poll", WALL), 0.5);
    assert_near(exclusive(ask("--group-by=line " STATES), "app.c:20", CPU), 0.99);
}

Test(recording, states_have_activities)
{
    const struct answer *rows = ask("--group-by=activity --thread=0 " STATES);
    assert_near(exclusive(rows, "cores", WALL), 0.5);
    assert_near(exclusive(rows, "io", WALL), 0.25);
    assert_near(exclusive(rows, "memory", WALL), 0.15);
    assert_near(exclusive(ask("--group-by=activity --thread=2 " STATES), "idle", WALL), 0.5);
}

Test(recording, a_sleep_lasts_to_the_end_and_ranges_cut_both_metrics)
{
    assert_near(inclusive(ask("--time=3.5: " STATES), "app > wait", WALL), 0.5);
    const struct answer *range = ask("--thread=0 --time=0.5:1.25 " STATES);
    assert_near(total(range, WALL), 0.75);
    assert_near(total(range, CPU), 0.5);
}

Test(recording, system_time_next_to_a_yielding_loop_is_its_waiting)
{
    const struct answer *tree = ask("recording/yielding");
    assert_near(inclusive(tree, "app > main > MPI_Barrier > <system time>", CPU), 0.07);
    assert_near(inclusive(tree, "app > main > MPI_Barrier > <waiting for a core>", WALL), 0.05);
    assert_near(inclusive(tree, "app > <system time>", CPU), 0.5);
    assert_near(inclusive(tree, "app > <system time in I/O>", CPU), 0.02);
}

Test(recording, a_polling_loop_is_taken_to_yield_only_if_threads_switch_often)
{
    assert_near(
        inclusive(ask("recording/switching"), "app > main > MPI_Barrier > <system time>", CPU),
        0.4);
    assert_near(inclusive(ask("recording/polling"), "app > <system time>", CPU), 0.4);
}

Test(recording, threads_keep_their_last_name_and_their_cpus)
{
    struct profile *profile = load_fixture(STATES);
    struct thread first = profile_thread(profile, 0);
    cr_assert_str_eq(first.command, "app");
    cr_assert_str_eq(first.affinity, "0-3");
    cr_assert_eq(profile->times.schedules[0].items->number, 3);
    assert_near(profile->metrics.items[0].period, 0.01);
    cr_assert(!profile->is_unfinished && !profile->may_grow);
    profile_free(profile);
}

Test(recording, logs_of_nodes_share_one_clock_and_one_tree)
{
    assert_near(inclusive(ask(RANKS), SOLVE, WALL), 3);
    assert_near(total(ask("--rank=1 --time=:1.5 " RANKS), WALL), 0.5);
    cr_assert_str_empty(ask(RANKS)->warnings);
    struct profile *profile = load_fixture(RANKS);
    cr_assert_str_eq(profile_thread(profile, 1).node, "node2");
    assert_near(profile->resources.peak_memory, 2 << 20);
    assert_near(profile->resources.bytes_read, 200);
    cr_assert_str_eq(profile->resources.binding_option, "srun --cpus-per-task=N");
    profile_free(profile);
}

Test(recording, missing_ranks_and_other_jobs_are_told)
{
    assert_contains(ask(RANKS "/7.0-rank1.proftree")->warnings, "only 1 of the job's 2 ranks");
    assert_contains(ask(STATES " recording/version-1-phases")->warnings, "--baseline");
}

Test(recording, a_log_may_end_anywhere)
{
    struct bytes log;
    cr_assert(bytes_map(&log, FIXTURES "/recording/growing/run.proftree", &(struct error){0}));
    double last = 0;
    for (size_t size = log.size - 150; size < log.size; size++) {
        const struct answer *tree = ask("%s", scratch_bytes("run.proftree", log.at, size));
        cr_assert_geq(total(tree, WALL), last);
        last = total(tree, WALL);
        assert_contains(tree->caveats, "the recording has no end");
    }
    assert_near(last, 12);
    assert_contains(refusal("%s", scratch_bytes("run.proftree", log.at, 30)),
                    "nothing has been recorded yet");
    bytes_unmap(&log);
}

static const char *refusal_of(const char *text, size_t size)
{
    return refusal("%s", scratch_bytes("run.proftree", text, size));
}
#define REFUSAL_OF(records) refusal_of("proftree recording " records, 18 + sizeof(records))

Test(recording, damage_is_refused_with_its_position)
{
    assert_contains(REFUSAL_OF("2\n"), "version 2 needs a newer proftree");
    assert_contains(REFUSAL_OF("1\n\x3a\x01\x05"), "byte 21: a record names an unknown thread");
    assert_contains(REFUSAL_OF("1\n\x2a\x02\x01\x07"), "byte 21: a node of a stack has no");
    assert_contains(REFUSAL_OF("1\n\x32\x00\x3a\x03\x00\x08\x01"), "byte 23: a span has no stack");
    assert_contains(REFUSAL_OF("1\n\x52\003end\x12\x00"), "byte 26: there is more after the end");
}

Test(recording, a_python_job_names_py_spy)
{
    cr_assert_eq(shell("sed 's|example/app|bin/python3|' '%s/" STATES "/run.proftree' >'%s/log'",
                       FIXTURES, scratch_folder())
                     .status,
                 0);
    assert_contains(ask("%s/log", scratch_folder())->caveats, "py-spy");
    cr_assert_not(strstr(ask("recording/yielding")->caveats, "py-spy"));
}

/* Every later release must give these numbers. */
Test(recording, version_1_opens_whole)
{
    const struct answer *phases = ask("--view=flat recording/version-1-phases");
    assert_near(total(phases, WALL), 3.62597);
    assert_near(total(phases, CPU), 1.510444);
    assert_near(inclusive(phases, "<waiting for a core>", WALL), 0.868577);
    cr_assert_str_eq(row_at(phases, "take_mutex")->file, "/opt/example/phases.c");
    assert_contains(phases->facts, "68780032 bytes");

    struct profile *killed = load_fixture("recording/version-1-killed-ranks");
    cr_assert(killed->is_unfinished && !killed->may_grow);
    profile_free(killed);
    assert_near(total(ask("recording/version-1-killed-ranks"), WALL), 5.674837);
    cr_assert_not_null(
        row_at(ask("--view=flat --rank=1 recording/version-1-killed-ranks"), "hang"));
}
