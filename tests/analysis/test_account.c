/* The account of a run: properties that hold for every profile, and each of its parts. */
#include "base/scan.h"
#include "base/text.h"
#include "tests/support/dice.h"
#include "tests/support/fixtures.h"
#include "tests/support/planted.h"
#include "tests/support/schedule.h"
#include "tests/support/shell.h"
#include "tests/support/summaries.h"

static void assert_adds_up(const char *arguments)
{
    const char *summary = summary_of(arguments);
    if (!(number(summary, "length") > 0) || strstr(summary, "both signs"))
        return;
    const char *end = strstr(summary, "\"elapsed\"");
    double sum = 0;
    for (const char *at = strstr(summary, "\"account\"");
         (at = strstr(at + 1, "\"share\"")) && at < end;) {
        cr_assert_geq(number(at, "share"), -1e-9, "%s: %s", arguments, summary);
        sum += number(at, "share");
    }
    cr_assert_float_eq(sum, 1, 1e-6, "%s: %s", arguments, summary);
    for (unsigned at = 0; *finding(summary, at); at++)
        cr_assert_leq(number(finding(summary, at), "share"), 1, "%s: %s", arguments, summary);
}

/* Up to six ranks of up to three threads, with random work, waits and sleeps. */
static const char *random_run(uint64_t *seed)
{
    static const char *const stacks[] = {"main;solve",
                                         "main;setup",
                                         "main;MPI_Barrier" MPI,
                                         "main;halo;MPI_Recv" MPI,
                                         "main;MPI_Init" MPI,
                                         "main;save;write" LIBC,
                                         "main;usleep" LIBC,
                                         "main;add;pthread_mutex_lock" LIBC,
                                         "[unknown]" MPI,
                                         MASTER "solve._omp_fn.0",
                                         FOLLOWER "gomp_barrier_wait" GOMP,
                                         "-"};
    const char *lines = "";
    for (unsigned rank = 1 + roll(seed, 6); rank; rank--)
        for (unsigned thread = 1 + roll(seed, 3); thread--;)
            for (unsigned step = 1 + roll(seed, 6); step; step--)
                lines = keep(format_text("%s%u/%u %u %s\n", lines, 10 * rank, 10 * rank + thread,
                                         1 + roll(seed, 150),
                                         stacks[step == 1 ? 0 : roll(seed, COUNT_OF(stacks))]));
    return planted_in_time("run", lines);
}

Test(account, it_adds_up_to_one_for_every_fixture)
{
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        assert_adds_up(*each);
        assert_adds_up(keep(format_text("--thread=0 --activity=new=o %s", *each)));
    }
}

Test(account, it_adds_up_to_one_for_random_runs)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        const char *path = random_run(&seed);
        assert_adds_up(path);
        assert_adds_up(keep(format_text("--time=0.05:0.2 %s", path)));
    }
}

/* Each number with a unit in the text, as "400 ms", must be a cell of the evidence but for
 * rounding. What a finding leaves out, and the times that only a clock shows, are in no table. */
static unsigned assert_numbers_shown(const char *line, const char *command)
{
    const char *text = strstr(line, "\"text\": ");
    const char *table = printed("%s", command);
    const char *cells = "";
    for (const char *at = table; *at; at += strcspn(at, " \n"), at += *at != '\0') {
        char *end;
        double value = strtod(at, &end);
        if (end > at && (starts_with(end, " ms") || starts_with(end, " s")))
            cells = keep(format_text("%s %g", cells, end[1] == 'm' ? value : 1000 * value));
    }
    unsigned checked = 0;
    const char *stop = strstr(text, "\"advice\"");
    static const char *const asides[] = {"The saving does not include", "The work runs from",
                                         "The waiting grows", "more.", "less."};
    for (size_t i = 0; i < COUNT_OF(asides); i++)
        stop = strstr(text, asides[i]) && strstr(text, asides[i]) < stop ? strstr(text, asides[i])
                                                                         : stop;
    for (const char *at = text; (at = strchr(at + 1, ' ')) && at < stop;) {
        char *end;
        double value = strtod(at, &end);
        if (end == at ||
            !(starts_with(end, " ms") || (starts_with(end, " s") && strchr(" .,", end[2]))))
            continue;
        value *= end[1] == 'm' ? 1 : 1000;
        bool is_shown = false;
        for (char *cell = (char *)cells; *cell;)
            is_shown |= fabs(strtod(cell, &cell) - value) <= 0.0051 * value;
        cr_assert(is_shown, "%g ms of %s is not in\n%s", value, line, table);
        checked++;
    }
    return checked;
}

Test(account, a_findings_numbers_are_those_of_its_evidence)
{
    uint64_t seed = 2;
    unsigned checked = 0;
    for (int trial = 0; trial < 40; trial++) {
        const char *summary = summary_of(random_run(&seed));
        for (unsigned at = 0; *finding(summary, at); at++) {
            const char *line = finding(summary, at);
            if (command_in(line) && !strstr(line, "--view=timeline") &&
                !strstr(line, "Starting and ending"))
                checked += assert_numbers_shown(line, command_in(line));
        }
    }
    cr_assert_gt(checked, 100);
}

Test(account, every_fixtures_evidence_can_be_printed_under_any_hiding)
{
    const char *const reductions[] = {"", "--collapse=e", "--hide=a --own-code"};
    unsigned commands = 0;
    const path_list *cases = fixture_cases();
    array_each (each, cases) {
        for (size_t i = 0; i < COUNT_OF(reductions); i++) {
            const char *summary = summary_of(keep(format_text("%s %s", reductions[i], *each)));
            for (unsigned at = 0; *finding(summary, at); at++) {
                const char *command = command_in(finding(summary, at));
                commands += command != NULL;
                if (command)
                    assert_contains(printed("%s", command),
                                    strstr(command, "timeline") ? "timeline" : "Total");
            }
        }
    }
    cr_assert_gt(commands, cases->count);
}

Test(account, the_evidence_of_an_odd_name_can_be_printed)
{
    const char *path =
        scratch_text("run", "main;a\\E(b)*[c]$ 900\nmain;module:x 800\nmain;-x 700\n");
    const char *const names[] = {"a\\E(b)*[c]$", "module:x", "-x"};
    const char *text = printed("--view=summary %s", path);
    unsigned commands = 0;
    for (const char *at = text; (at = strstr(at, "proftree --")); at++, commands++) {
        at += strlen("proftree");
        struct outcome outcome = shell("%s%.*s", PROGRAM, (int)strcspn(at, "\n"), at);
        cr_assert_eq(outcome.status, 0, "%s", at);
        cr_assert_lt(commands, COUNT_OF(names));
        assert_contains(outcome.output, names[commands]);
    }
    cr_assert_eq(commands, 3);
}

static const char *blame_in(const char *names[3], const char *others)
{
    const char *summary = summary_of(planted_in_time(
        "run",
        keep(format_text("1/11=%s 900 start_thread" LIBC ";solve\n1/12=%s 300 start_thread" LIBC
                         ";solve\n1/13=%s 300 start_thread" LIBC ";solve\n%s",
                         names[0], names[1], names[2], others))));
    const char *first = finding(summary, 0);
    assert_contains(first, "\"worker\": \"thread 11 (");
    return keep(format_text("%.40s %g", first, number(first, "saving")));
}

Test(account, neither_names_nor_unrelated_threads_move_the_blame)
{
    const char *blame = blame_in((const char *[]){"pool", "pool", "pool"}, "");
    assert_contains(blame, "\"imbalance\", \"name\": \"solve\"");
    const char *names[] = {"logger", "w1", "main"};
    cr_assert_str_eq(blame_in(names, ""), blame);
    cr_assert_str_eq(blame_in(names, "1/14=pool 200 start_thread" LIBC ";compress\n"), blame);
    cr_assert_str_eq(blame_in(names, "1/14=pool 900 start_thread" LIBC ";compress\n"), blame);
    cr_assert_str_eq(
        blame_in(names, "1/14 900 start_thread" LIBC ";poll" LIBC "\n2/2=other 500 main;solve\n"),
        blame);
}

/* The table marks the row's change as noise exactly if the summary, a history and the gate all find
 * that nothing changed. */
Test(account, all_views_agree_on_what_changed)
{
    const char *before = planted("old", "1/1 2000 main;smooth\n");
    unsigned changes = 0;
    for (int samples = 2120; samples <= 2300; samples += 20) {
        const char *now = planted("new", keep(format_text("1/1 %d main;smooth\n", samples)));
        const char *pair = keep(format_text("--baseline=%s %s", before, now));
        bool in_table = !strstr(printed("--view=flat %s", pair), "noise");
        cr_assert_eq(shell("%s --fail-above=0 %s 2>&1", PROGRAM, pair).status == 3, in_table, "%d",
                     samples);
        cr_assert_eq(starts_with(kinds(summary_of(pair)), "regression"), in_table, "%d", samples);
        cr_assert_eq(!strstr(summary_of(pair), "within the noise"), in_table, "%d", samples);
        cr_assert_eq(
            starts_with(kinds(summary_of(keep(format_text("--series %s %s", before, now)))),
                        "regression"),
            in_table, "%d", samples);
        changes += in_table;
    }
    cr_assert(changes > 0 && changes < 10);
}

/* Rank 1 has no samples for 600 ms of 1 s, and the others spin for it. */
static const char sleeping_rank[] =
    "1/1 300 main;solve\n1/1 600 -\n1/1 100 main;MPI_Barrier" MPI "\n"
    "2/2 300 main;solve\n2/2 700 main;MPI_Barrier" MPI "\n"
    "3/3 300 main;solve\n3/3 700 main;MPI_Barrier" MPI "\n"
    "4/4 300 main;solve\n4/4 700 main;MPI_Barrier" MPI "\n";

Test(account, a_rank_off_the_cpu_is_the_cause_and_not_the_network)
{
    const char *summary = summary_of(planted_in_time("run", sleeping_rank));
    assert_kinds(summary, "off-cpu communication hotspot ");
    assert_contains(finding(summary, 0),
                    "Thread 1 (app) has no samples for 600 ms. The file does not say why");
    assert_contains(finding(summary, 0), "The others wait for it in MPI_Barrier");
    assert_contains(finding(summary, 0), "perf record --switch-events");
    assert_near(part(summary, "compute"), 0.3);
    assert_near(part(summary, "off-cpu"), 0.15);
    assert_near(part(summary, "imbalance"), 0.45);
    assert_near(part(summary, "communication"), 0.1);
}

Test(account, waiting_beside_much_missing_time_may_be_a_symptom)
{
    const char *summary = summary_of(planted_in_time("run", sleeping_rank));
    assert_contains(finding(summary, 1), "may be waiting for a worker that is off the CPU");
    assert_contains(finding(summary, 1), "First find out why the workers are off the CPU.");

    summary = summary_of(planted_in_time("awake",
                                         "1/1 700 main;solve\n1/1 300 main;MPI_Barrier" MPI "\n"
                                         "2/2 700 main;solve\n2/2 300 main;MPI_Barrier" MPI "\n"));
    assert_kinds(summary, "communication hotspot ");
    cr_assert_null(strstr(finding(summary, 0), "off the CPU"));
}

/* Two threads take turns on CPU `cpus[0]` and `cpus[1]` for a second, 10 ms at a time. */
static const char *taking_turns(const char *name, const int cpus[2], const char *switch_out)
{
    struct text_stream text;
    FILE *out = text_stream_open(&text);
    for (int now = 0; now < 1000; now++) {
        int thread = now / 10 % 2;
        const char *head =
            keep(format_text("app 1/%d [%03d] 1.%03d", 1 + thread, cpus[thread], now));
        if (switch_out && now % 10 == 0)
            fprintf(out, "%s000: PERF_RECORD_SWITCH IN\n", head);
        fprintf(out,
                "%s999: 1000000 cpu-clock:\n\t1 solve._omp_fn.0 (/home/app)\n\t2 %s "
                "(/usr/lib/libgomp.so.1)\n\n",
                head, thread ? "gomp_thread_start" : "GOMP_parallel");
        if (switch_out && now % 10 == 9)
            fprintf(out, "%s999: PERF_RECORD_SWITCH %s\n", head, switch_out);
    }
    return scratch_text(name, keep(text_stream_close(&text)));
}

Test(account, the_length_is_the_elapsed_time_and_not_the_cpu_time)
{
    const char *summary = summary_of(taking_turns("run", (int[]){0, 1}, NULL));
    cr_assert_float_eq(number(summary, "elapsed"), 1, 0.002);
    cr_assert_float_eq(number(summary, "cpu_use"), 0.5, 0.002);
    cr_assert_float_eq(number(summary, "parallel_efficiency"), 0.5, 0.002);
    assert_kinds(summary, "off-cpu hotspot ");
}

Test(account, cpu_numbers_show_threads_that_share_a_core)
{
    const char *summary = summary_of(taking_turns("run", (int[]){3, 3}, NULL));
    assert_kinds(summary, "cores hotspot ");
    assert_contains(finding(summary, 0), "Thread 1 (app) and thread 2 (app) ran only on CPU 3.");
    cr_assert_float_eq(part(summary, "cores"), 0.49, 0.005);
}

Test(account, switch_records_tell_a_lack_of_cores_from_sleep)
{
    const char *summary = summary_of(taking_turns("run", (int[]){0, 1}, "OUT preempt"));
    assert_kinds(summary, "cores hotspot ");
    assert_contains(finding(summary, 0), "The job does not get its cores");
    summary = summary_of(taking_turns("run", (int[]){0, 0}, "OUT"));
    assert_kinds(summary, "off-cpu hotspot ");
    assert_contains(finding(summary, 0), "sleeps for 4");
}

Test(account, threads_on_one_core_are_no_speed_up)
{
    const char *one = planted_in_time("one", "1/1 1000 " MASTER "solve._omp_fn.0\n");
    const char *summary = summary_of(
        keep(format_text("--series=strong %s %s", one, taking_turns("two", (int[]){0, 0}, NULL))));
    cr_assert_float_eq(number(strstr(summary, "\"label\": \"two\""), "speed_up"), 1, 0.01);
    assert_contains(summary, "Most of the difference is waiting for a core");
}

Test(account, a_run_that_is_faster_on_the_clock_is_better_though_it_spins_more)
{
    const char *after = planted_in_time(
        "new",
        "1/1 500 " MASTER "solve._omp_fn.0\n1/1 100 " MASTER "gomp_barrier_wait" GOMP "\n"
        "1/2 500 " FOLLOWER "solve._omp_fn.0\n1/2 100 " FOLLOWER "gomp_barrier_wait" GOMP "\n");
    const char *summary = summary_of(
        keep(format_text("--baseline=%s %s", taking_turns("old", (int[]){0, 0}, NULL), after)));
    assert_kinds(summary, "improvement threading hotspot ");
}

Test(account, offcpu_time_gives_a_sleep_its_stack)
{
    const char *path =
        planted_in_time("run", "1/1 200 main;solve\n1/1 600 -\n1/1 200 main;solve\n");
    shell("printf 'app 1/1 1.799000: 600000000 offcpu-time:\\n\\t1 write "
          "(/usr/lib/libc.so.6)\\n\\t2 dump (/home/app)\\n\\t3 main (/home/app)\\n\\n' >>%s",
          path);
    const char *summary = summary_of(path);
    assert_kinds(summary, "io hotspot ");
    assert_contains(finding(summary, 0), "take 600 ms. All of it is in write, called from dump.");
    assert_contains(printed("%s", command_in(finding(summary, 0))), "600.0 ms");
}

/* In each step, one of two ranks has `late` ms of work and the other 1 ms, and then waits. */
static const char *late_in_turns(int late, int steps)
{
    const char *lines = "";
    for (int rank = 0; rank < 2; rank++)
        for (int step = 0; step < steps; step++)
            lines =
                keep(step % 2 == rank
                         ? format_text("%s%d/%d %d main;solve\n", lines, rank + 1, rank + 1, late)
                         : format_text("%s%d/%d 1 main;solve\n%d/%d %d main;MPI_Wait" MPI "\n",
                                       lines, rank + 1, rank + 1, rank + 1, rank + 1, late - 1));
    return summary_of(planted_in_time("run", lines));
}

Test(account, ranks_that_take_turns_at_being_late_are_an_imbalance)
{
    const char *summary = late_in_turns(100, 10);
    assert_kinds(summary, "imbalance hotspot ");
    assert_contains(finding(summary, 0), "The workers take turns at being late");
    cr_assert_float_eq(part(summary, "imbalance"), 0.495, 0.002);
}

Test(account, samples_that_are_as_coarse_as_the_steps_invent_no_imbalance)
{
    assert_kinds(late_in_turns(3, 300), "communication hotspot ");
}

Test(account, waiting_for_a_lock_is_no_imbalance)
{
    const char *lock = "start_thread" LIBC ";add;pthread_mutex_lock" LIBC;
    const char *summary = summary_of(planted_in_time(
        "run", keep(format_text("1/2 300 start_thread" LIBC
                                ";add\n1/2 300 %s\n1/3 300 %s\n1/3 300 start_thread" LIBC ";add\n",
                                lock, lock))));
    assert_kinds(summary, "threading hotspot ");
    assert_contains(finding(summary, 0), "Threads wait for a lock");
}

Test(account, a_main_thread_that_only_starts_its_team_is_serial_and_not_idle)
{
    const char *summary = summary_of(
        planted_in_time("run", "1/1 400 main;read_mesh\n1/2 400 -\n1/2 600 start_thread" LIBC
                               ";solve\n1/3 400 -\n1/3 600 start_thread" LIBC ";solve\n"));
    assert_kinds(summary, "serial hotspot ");
    cr_assert_float_eq(number(finding(summary, 0), "saving"), 200e6, 2e6);
}

Test(account, a_runtimes_own_threads_are_no_team)
{
    const char *collector =
        "start_thread" LIBC ";GC_mark_thread@libgc.so.1;GC_mark_from@libgc.so.1";
    const char *summary = summary_for(
        keep(format_text("1/1 900 main;parse\n1/2 400 %s\n1/3 400 %s\n", collector, collector)));
    assert_near(number(summary, "workers"), 1);
    assert_kinds(summary, "hotspot ");
}

Test(account, the_forecast_divides_only_what_is_shared_today)
{
    const char *summary =
        summary_for("1/1 400 main;assemble\n1/1 600 " MASTER "row\n1/2 600 " FOLLOWER "row\n");
    assert_contains(summary, "\"forecast\": [{\"workers\": 4, \"length\": 700000000}, "
                             "{\"workers\": 8, \"length\": 550000000}, "
                             "{\"workers\": 32, \"length\": 437500000}]");
    assert_contains(summary_for("1/1 400 main;assemble\n1/1 600 " MASTER "row\n"),
                    "{\"workers\": 2, \"length\": 700000000}");
    assert_contains(summary_for("1/1 400 main;assemble\n"), "\"forecast\": null");
}
