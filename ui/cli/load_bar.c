#include "ui/cli/load_bar.h"

#include "base/array.h"
#include "base/error.h"
#include "base/path.h"
#include "ui/clock.h"
#include "ui/term/terminal.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

static struct stage {
    const char *phase;
    double fraction, time;
} known;
static double next_report;
static bool running, may_take_terminal, takes_mouse, has_terminal, was_stopped;
static volatile sig_atomic_t showing;

static void wipe(void)
{
    static const char blank[] = "\r                                                            \r";
    if (showing && write(STDERR_FILENO, blank, sizeof blank - 1) > 0)
        showing = false;
}

static void interrupt(int signal)
{
    wipe();
    raise(signal);
}

static void swap_sigint_handler(void (*from)(int), void (*to)(int))
{
    struct sigaction old;
    if (sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler == from)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = to, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

static void take_terminal(void)
{
    may_take_terminal = false;
    if (tcgetpgrp(STDOUT_FILENO) != getpgrp())
        return; /* a background job would be suspended if it started curses */
    /* Remove our SIGINT handler, since terminal_open installs its own only in place of SIG_DFL. */
    swap_sigint_handler(interrupt, SIG_DFL);
    has_terminal = terminal_open(takes_mouse, &(struct error){0});
}

static void draw(const char *phase, double fraction)
{
    next_report = clock_seconds() + 0.1;
    showing = true;
    char bar[BAR_WIDTH + 1] = {0};
    int moving = (int)((long)(next_report * 10) % BAR_WIDTH);
    for (int at = 0; at < BAR_WIDTH; at++)
        bar[at] = (fraction < 0 ? at == moving : at < fraction * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\rproftree: %-16.16s [%s] ", phase, bar);
    if (fraction < 0)
        fputs("    ", stderr);
    else
        fprintf(stderr, "%3.0f%%", fraction < 1 ? 100 * fraction : 100);
}

static bool report(void *state, const char *phase, double fraction)
{
    (void)state;
    if (!running)
        return true;
    /* Reading and building alternate, but only reading knows its fraction. So the last known
     * fraction is shown for a moment longer. */
    double now = clock_seconds();
    if (fraction >= 0)
        known = (struct stage){phase, fraction, now};
    if (now < known.time + 0.2) {
        phase = known.phase;
        fraction = known.fraction;
    }
    if (now < next_report)
        return true;
    if (may_take_terminal)
        take_terminal();
    if (has_terminal)
        was_stopped = !terminal_progress.report(NULL, phase, fraction);
    else if (isatty(STDERR_FILENO))
        draw(phase, fraction);
    return !was_stopped;
}

static bool has_pipe(const text_list *paths)
{
    array_each (path, paths)
        if (strcmp(*path, "-") == 0 || !(path_is_regular(*path) || path_is_directory(*path)))
            return true;
    return false;
}

const struct progress *load_bar_start(const struct options *options)
{
    static const struct progress progress = {.report = report};
    /* Do not start curses for a report, since typed keys belong to the shell, or for input from a
     * pipe, whose writer may need the terminal. */
    may_take_terminal =
        !options->wants_report && !has_pipe(&options->paths) && !has_pipe(&options->baseline_paths);
    takes_mouse = !options->no_mouse;
    running = may_take_terminal || isatty(STDERR_FILENO);
    next_report = clock_seconds() + 0.1;
    if (running)
        swap_sigint_handler(SIG_DFL, interrupt);
    return running ? &progress : NULL;
}

bool load_bar_stop(void)
{
    running = false;
    wipe();
    swap_sigint_handler(interrupt, SIG_DFL);
    return !was_stopped;
}
