/* What only a real terminal shows: resizing, job control, pipes, and the state it is left in. */
#include "tests/support/shell.h"
#include "ui/clock.h"

#include <stdio.h>
#include <unistd.h>

static const char *tmux;

static void start_shell(void)
{
    if (shell("command -v tmux").status != 0)
        cr_skip_test("tmux is not installed");
    scratch_text("run.folded", "main;solve 3\nmain;output 1\n");
    tmux = keep(format_text("tmux -f /dev/null -S %s/tmux", scratch_folder()));
    cr_assert_eq(shell("cd %s && PATH=$(dirname %s):$PATH %s new-session -d -x 80 -y 24 "
                       "'PS1=ready: exec bash --norc'",
                       scratch_folder(), PROGRAM, tmux)
                     .status,
                 0);
}

static void stop_shell(void)
{
    if (tmux)
        shell("%s kill-server 2>&1", tmux);
}

TestSuite(tmux, .init = start_shell, .fini = stop_shell, .timeout = 120);

static void keys(const char *words)
{
    cr_assert_eq(shell("%s send-keys %s", tmux, words).status, 0);
}

static void run(const char *line)
{
    cr_assert_eq(shell("%s send-keys -l '%s' && %s send-keys Enter", tmux, line, tmux).status, 0);
}

/* Asks until the command's output holds the text. */
static void await_from(const char *command, const char *text)
{
    const char *output;
    double deadline = clock_seconds() + 30;
    while (!strstr(output = shell("%s", command).output, text) && clock_seconds() < deadline)
        usleep(20000);
    assert_contains(output, text);
}

static void await(const char *text)
{
    await_from(keep(format_text("%s capture-pane -p", tmux)), text);
}

static void await_terminal_given_back(void)
{
    await_from(
        keep(format_text("%s display -p '#{alternate_on}#{mouse_any_flag}#{cursor_flag}'", tmux)),
        "001");
    await("modes kept");
}

/* In a shell that does not mend the terminal as bash would. */
#define GUARDED(command)                                                                           \
    "sh -c \"trap : INT; was=\\$(stty -g); " command                                               \
    "; [ \\$was = \\$(stty -g) ] && echo modes  kept\""

Test(tmux, reads_a_pipe_takes_keys_from_the_terminal_and_gives_it_back)
{
    run(GUARDED("cat run.folded | proftree -"));
    await("[0 Overview]");
    keys("4");
    await("[4 Flat]");
    keys("q");
    await_terminal_given_back();
}

Test(tmux, two_profiles_of_a_folder_are_picked_and_compared)
{
    scratch_text("runs/a/run.folded", "main;solve 300\n");
    scratch_text("runs/b/run.folded", "main;solve 900\n");
    scratch_text("runs/c/run.folded", "Dear reader,\n");
    run(GUARDED("proftree runs"));
    await("holds 3 profiles");
    keys("End Enter");
    await("c/run.folded");
    keys("Home Right Down Enter");
    await("this run runs/b  baseline runs/a");
    await("solve");
    keys("q");
    await_terminal_given_back();
}

Test(tmux, ctrl_c_gives_the_terminal_back)
{
    run(GUARDED("proftree run.folded"));
    await("[0 Overview]");
    keys("C-c");
    await_terminal_given_back();
}

Test(tmux, ctrl_c_ends_it_by_the_signal)
{
    run("sh -c \"trap : INT; proftree run.folded; echo status \\$?\"");
    await("[0 Overview]");
    keys("C-c");
    await("status 130");
}

Test(tmux, esc_stops_the_loading_and_gives_the_terminal_back)
{
    /* Far more than can be read before the deadline. */
    shell("yes 'main;solve 3' | head -n 1000000 > %s/long", scratch_folder());
    run(GUARDED("proftree \\$(yes long | head -n 20000); echo status \\$?"));
    await("(Esc stops)");
    keys("Escape");
    await("proftree: loading was stopped");
    await("status 1");
    await_terminal_given_back();
}

Test(tmux, survives_a_resize_to_a_few_cells_and_back)
{
    run("COLUMNS=80 LINES=24 proftree run.folded");
    await("[0 Overview]");
    keys("1");
    shell("%s resize-window -x 12 -y 2", tmux);
    await("solve");
    shell("%s resize-window -x 150 -y 40", tmux);
    await("m metrics");
}

Test(tmux, comes_back_after_ctrl_z)
{
    run("proftree run.folded");
    await("[0 Overview]");
    keys("C-z");
    await("Stopped");
    run("fg");
    await("[0 Overview]");
    keys("2");
    await("[2 Callers]");
}

Test(tmux, ends_after_a_hangup_even_if_the_signal_is_ignored)
{
    /* The leak checker can spin for ever on the SIGCONT that comes with a hangup. */
    run("export ASAN_OPTIONS=detect_leaks=0");
    run("sh -c \"trap \\\"\\\" HUP; proftree run.folded; echo ended > status\"");
    await("[0 Overview]");
    stop_shell();
    await_from(keep(format_text("cat %s/status 2>&1", scratch_folder())), "ended");
}

Test(tmux, the_mouse_works_unless_it_is_left_to_the_terminal)
{
    run("proftree run.folded; proftree --no-mouse --view=callees run.folded");
    await("[0 Overview]");
    const char *flags =
        keep(format_text("%s display -p 'mouse#{mouse_any_flag}#{mouse_sgr_flag}'", tmux));
    await_from(flags, "mouse1");
    /* Column 75 of the first line, in whichever encoding curses asked for. */
    keys(strstr(shell("%s", flags).output, "mouse11")
             ? "-l \"$(printf '\\033[<0;75;1M\\033[<0;75;1m')\""
             : "-l \"$(printf '\\033[M k!\\033[M#k!')\"");
    await("[4 Flat]");
    keys("q");
    await("[3 Callees]");
    await_from(flags, "mouse0");
}

#if !defined(__SANITIZE_ADDRESS__) &&                                                              \
    !defined(__clang__) /* a sanitizer cannot start under a limit */
Test(tmux, running_out_of_memory_gives_the_terminal_back)
{
    /* The callers of a deep recursion take memory with the square of its depth. */
    shell("cd %s && (yes f | head -60000 | tr '\\n' ';'; echo 'g 1') > deep", scratch_folder());
    run(GUARDED("ulimit -v 200000; proftree --view=callees --zoom=f deep"));
    await("[3 Callees]");
    keys("H");
    await("proftree: out of memory");
    await_terminal_given_back();
}
#endif

Test(tmux, an_unknown_terminal_is_named)
{
    run("TERM=no-such-type proftree run.folded; TERM=dumb proftree run.folded");
    await("type 'no-such-type'");
    await("type 'dumb'");
}
