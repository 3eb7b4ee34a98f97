/* --run and --attach on real programs. Times are held against the program's own clocks, with room
 * for a busy machine. */
#include "base/scan.h"
#include "record/launcher.h"
#include "tests/support/recording.h"
#include "tests/support/shell.h"

#include <signal.h>

#define WALL "wall time"
#define CPU "cpu time"
#define RUN "$P --output=run --run "

/* A script in the test's folder, in which $P is proftree. `await TEXT FILE` waits for that text. */
static struct outcome script(const char *text)
{
    set_working_folder(scratch_folder());
    return shell("cd '%s'; P='%s'\n"
                 "await() { n=0; until grep -qsa \"$1\" $2; do\n"
                 "  n=$((n + 1)); [ $n -lt 1200 ] || return; sleep 0.05; done; }\n%s",
                 scratch_folder(), PROGRAM, text);
}

static double own_time(const char *output, const char *phase, const char *metric)
{
    const char *at = strstr(output, keep(format_text("%s ", phase)));
    cr_assert_not_null(at, "no %s in: %s", phase, output);
    char *rest;
    double wall = strtod(at + strlen(phase), &rest);
    return strcmp(metric, WALL) == 0 ? wall : strtod(rest, NULL);
}

static void assert_about(double got, double wanted, const char *what)
{
    cr_assert(fabs(got - wanted) <= 0.3 * wanted + 0.05, "%s: %g s, not %g s", what, got, wanted);
}

static void check_split(const char *flags)
{
    if (!can_record())
        return;
    build_phases(flags);
    struct outcome run = script(RUN "./phases compute doze read_pipe take_mutex 2>/dev/null");
    cr_assert_eq(run.status, 0);
    const struct answer *callees = ask("--view=callees --focus=^main$ run");
    static const char *const phases[] = {"compute", "doze", "read_pipe", "take_mutex"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        const char *path = keep(format_text("main > %s", phases[i]));
        assert_about(inclusive(callees, path, WALL), own_time(run.output, phases[i], WALL), path);
        assert_about(inclusive(callees, path, CPU), own_time(run.output, phases[i], CPU), path);
    }
    /* That thread starts as another ends. */
    assert_about(inclusive(ask("--view=flat run"), "hold_mutex", CPU), 0.5, "the holder");
}

Test(recorder, divides_the_time_without_optimisation)
{
    check_split("-O0");
}

Test(recorder, divides_the_time_with_optimisation)
{
    check_split("-O2 -fno-optimize-sibling-calls");
}

Test(recorder, tells_page_faults_and_waiting_for_a_core)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run = script(RUN "./phases 0.5 touch_pages 0.3 share_core 2>/dev/null");
    cr_assert_eq(run.status, 0);
    const struct answer *flat = ask("--view=flat run");
    cr_assert_gt(inclusive(flat, "<system time in page faults>", CPU), 0.05);
    assert_about(inclusive(flat, "touch_pages", CPU), own_time(run.output, "touch_pages", CPU),
                 "faults");
    cr_assert_gt(inclusive(flat, "<waiting for a core>", WALL), 0.2);
    const char *peak = strstr(flat->facts, "peak memory of a process: ");
    cr_assert_geq(strtod(strchr(peak, ':') + 1, NULL), 64 << 20);
    assert_contains(script("$P --run ./phases share_core 2>&1").output, "2 workers share 1 core");
}

Test(recorder, a_thread_that_keeps_yielding_neither_sleeps_nor_loses_cpu_time)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run = script(RUN "./phases 0.8 take_turns 2>/dev/null");
    const struct answer *flat = ask("--view=flat --thread=0 run");
    double own = own_time(run.output, "take_turns", CPU);
    cr_assert_float_eq(total(flat, CPU), own, 0.1 * own);
}

Test(recorder, a_stop_is_not_taken_for_work)
{
    if (!can_record())
        return;
    build_phases("-O1");
    script(RUN
           "sh -c './phases compute & sleep 0.1; kill -STOP $!; sleep 0.6; kill -CONT $!; wait' "
           ">/dev/null 2>&1");
    cr_assert_gt(inclusive(ask("--view=flat run"), "<asleep>", WALL), 0.3);
}

#ifdef __x86_64__
Test(recorder, finds_the_callers_of_large_and_variable_frames)
{
    if (!can_record())
        return;
    build_phases("-O0");
    struct outcome run = script(RUN "./phases 0.3 large_frame variable_frame 2>/dev/null");
    const struct answer *callees = ask("--view=callees --focus=^main$ run");
    assert_about(inclusive(callees, "main > large_frame", CPU), 0.3, "large_frame");
    assert_about(inclusive(callees, "main > variable_frame", WALL),
                 own_time(run.output, "variable_frame", WALL), "variable_frame");
    assert_contains(callees->caveats, "their outer callers may be wrong");
}
#endif

Test(recorder, leaves_the_program_its_streams_descriptors_and_status)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run = script(
        /* The C library keeps signals 32 and 33 for itself. */
        "look='ls /proc/$$/fd; grep -E \"^Sig(Blk|Ign)\" /proc/$$/status | cut -c 18-; "
        "ulimit -n; cat; exit 7'\n"
        "trap '' USR1; echo in | sh -c \"$look\" 9</dev/null >bare; echo $?\n"
        "echo in | " RUN "sh -c \"$look\" 9</dev/null >ours 2>log; echo $?; cmp bare ours\n"
        "$P --run ./phases wait_untouched >/dev/null 2>log; echo $?; tail -1 log");
    cr_assert(starts_with(run.output, "7\n7\n0\nproftree: the recording is kept; browse it with: "
                                      "proftree proftree-phases-"),
              "%s", run.output);
}

Test(recorder, ends_by_the_signal_that_ends_the_program)
{
    if (can_record())
        cr_assert_eq(script("exec " RUN "sh -c 'kill -TERM $$' 2>/dev/null").status, -1);
}

Test(recorder, a_command_that_cannot_run_leaves_no_recording)
{
    if (can_record())
        cr_assert_str_eq(
            script("$P --run ./none 2>&1; echo $?; $P --run / 2>&1; echo $?; ls").output,
            "proftree: ./none: No such file or directory\n127\n"
            "proftree: /: Permission denied\n126\n");
}

Test(recorder, never_overwrites_a_recording)
{
    if (can_record())
        cr_assert_str_eq(
            script(RUN
                   "true 2>/dev/null; " RUN "echo ran 2>&1; echo $?\n"
                   "for i in 1 2 3; do $P --run true 2>/dev/null; done; ls -d proftree-* | wc -l")
                .output,
            "proftree: run already holds a recording; remove it, or name another folder\n125\n3\n");
}

Test(recorder, a_signal_arrives_once_whoever_gets_it)
{
    if (!can_record())
        return;
    build_phases("-O1");
    const char *text = keep(format_text(
        "for group in '' -; do rm -f out; setsid $P --run ./phases count_signals >out 2>&1 &\n"
        "await counting out; kill -%d $group$!; wait $!; echo $?; done",
        SIGRTMIN));
    cr_assert_str_eq(script(text).output, "1\n1\n");
}

Test(recorder, the_program_outlives_its_recorder_and_a_full_disk)
{
    if (!can_record())
        return;
    struct outcome run = script(RUN "sh -c 'kill -KILL $PPID; sleep 0.2; exit 5' 2>&1; echo $?");
    assert_contains(run.output, "the recorder has died (Killed); the program is unharmed\n5\n");
    build_phases("-O1");
    run = script("ulimit -f 1; $P --run ./phases 0.1 compute doze read_pipe 2>&1; echo status $?");
    assert_contains(run.output, "the recording ends early: File too large");
    assert_contains(run.output, "\nread_pipe ");
    assert_contains(run.output, "status 0");
}

Test(recorder, a_killed_job_keeps_its_names_after_a_rebuild_and_none_of_its_data)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run =
        script("SECRET=hunter2 setsid " RUN "./phases hunter2 stay >/dev/null 2>&1 &\n"
               "await pause 'run/*'; sleep 0.1; kill -KILL -$!; wait; cp /bin/true new; "
               "mv new phases; grep -c hunter2 run/*");
    cr_assert_str_eq(run.output, "0\n");
    const struct answer *flat = ask("--view=flat run");
    assert_contains(row_at(flat, "hang")->file, "phases.c");
    assert_contains(flat->caveats, "the recording has no end");
}

Test(recorder, ranks_share_a_folder_and_the_first_prints_the_summary)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run = script(
        "export SLURM_JOB_ID=41 SLURM_STEP_ID=2 SLURM_STEP_NUM_TASKS=2\n"
        "SLURM_PROCID=1 $P --run ./phases 0.1 doze >/dev/null 2>log1\n"
        "SLURM_PROCID=0 $P --run ./phases 0.1 compute >/dev/null 2>log0; cat log1; ls proftree-*\n"
        "SLURM_STEP_ID=3 SLURM_PROCID=1 $P --output=proftree-phases-41.2 --run true 2>log; echo "
        "$?");
    cr_assert_str_eq(run.output, "41.2-rank0.proftree\n41.2-rank1.proftree\n125\n");
    assert_contains(script("cat log0").output, "proftree proftree-phases-41.2\n");
    cr_assert_not_null(row_at(ask("--view=flat --rank=1 proftree-phases-41.2"), "doze"));
}

Test(recorder, finds_the_ranks_of_a_local_launcher)
{
    if (!can_record())
        return;
    build_phases("-O1");
    script(RUN "sh -c 'for rank in 0 1; do OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_RANK=$rank "
               "./phases doze & done; wait' >/dev/null 2>&1");
    const struct answer *tree = ask("--rank=1 run");
    assert_about(inclusive(tree, "phases", WALL), 0.5, "rank 1");
    assert_contains(tree->warnings, "only 2 of the job's 3 ranks");
}

#define PLACEMENT(text)                                                                            \
    launcher_placement((struct bytes){(const unsigned char *)(text), sizeof(text)})

Test(recorder, the_innermost_launcher_gives_the_rank)
{
    struct placement nested = PLACEMENT("SLURM_PROCID=0\0SLURM_STEP_NUM_TASKS=2\0"
                                        "PMI_RANK=5\0PMI_SIZE=8\0MPI_LOCALRANKID=1");
    cr_assert(nested.rank == 5 && nested.rank_count == 8);
    assert_contains(nested.binding_option, "mpiexec");
    assert_contains(PLACEMENT("PMI_RANK=1\0SLURM_STEP_NUM_TASKS=2").binding_option, "srun");
    cr_assert_eq(PLACEMENT("RANK=3\0LOCAL_RANK=1\0PMI_RANK=0").rank, 3);
    cr_assert(!PLACEMENT("RANK=3").has_rank);
    cr_assert(!PLACEMENT("SLURM_PROCID=0\0SLURM_NTASKS=8").has_rank, "a batch script");
    cr_assert(!PLACEMENT("SLURM_PROCID=0\0SLURM_STEP_NUM_TASKS=1").has_rank, "a shell");
}

Test(recorder, attaches_to_many_sleepers_and_leaves_them_running)
{
    if (!can_record())
        return;
    build_phases("-O1");
    struct outcome run =
        script("./phases start_sleepers stay >out & await staying out\n"
               "$P --attach=$! --duration=0.5 --output=run --report >/dev/null 2>&1; echo $?\n"
               "$P --attach=$! --duration=0.1 --view=flat 2>&1 | grep -c 'sum of 256 threads'\n"
               "ls; kill $!; wait $! 2>/dev/null; echo $?; $P --attach=$! 2>&1; echo $?");
    cr_assert(starts_with(run.output, "0\n1\nout\nphases\nrun\n143\n"), "%s", run.output);
    assert_contains(run.output, "it is not running on this node\n1\n");
    const struct answer *flat = ask("--view=flat run");
    if (!strstr(flat->warnings, "ptrace_scope"))
        assert_near(inclusive(flat, "hang", WALL), total(flat, WALL));
}

/* Only in a namespace of its own can it be sure to find nothing but its own jobs. */
Test(recorder, a_bare_attach_finds_the_one_job_or_lists_several)
{
#define UNSHARE "unshare --user --map-root-user --pid --fork --kill-child --mount-proc "
    if (!can_record())
        return;
    if (shell(UNSHARE "true 2>&1").status)
        cr_skip_test("no namespace can be made here");
    build_phases("-O1");
    scratch_text("inside", "attach() { \"$1\" --attach --duration=0.1 --report 2>&1; echo $?; }\n"
                           "start() { ./phases stay >$1 & until [ -s $1 ]; do :; done; }\n"
                           "attach \"$1\"; start a; attach \"$1\"; start b; attach \"$1\"\n");
    const char *output = script(UNSHARE "sh inside \"$P\"").output;
    cr_assert(starts_with(output, "proftree: you have no job on this node\n1\nphases (recording)"),
              "%s", output);
    assert_contains(output, "\n  2  phases ");
    assert_contains(output, "name one with --attach=PID\n2\n");
}

Test(recorder, a_refusal_names_its_cause_and_runs_nothing)
{
    if (!can_record())
        return;
    cr_assert_eq(
        shell("cc -o '%s/forbid' '%s/tests/programs/forbid.c'", scratch_folder(), SOURCE_DIR)
            .status,
        0);
    const char *output = script("./forbid $P --run echo ran 2>&1; echo $?; ls").output;
    cr_assert(starts_with(output, "proftree: cannot record: "), "%s", output);
    cr_assert(strstr(output, "seccomp") || strstr(output, "perf_event_paranoid"), "%s", output);
    assert_contains(output, "need no permission\n125\nforbid\n");
}

Test(recorder, wrong_usage)
{
    assert_contains(refusal("--run"), "needs a command");
    assert_contains(refusal("--rate=10 recording/states"), "are for --run and --attach");
    assert_contains(refusal("--attach 1234"), "--attach=1234");
    assert_contains(refusal("--attach=1,x"), "--attach takes");
    assert_contains(refusal("--duration=3 --run true"), "--duration is for --attach");
}
