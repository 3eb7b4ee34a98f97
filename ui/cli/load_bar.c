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

/* The time between two drawings, and before the first, so that a quick load shows no bar. */
static const double draw_interval_seconds = 0.1;

/* The last report of progress that had a fraction, and the time at which it came. */
static struct stage {
    const char *phase;
    double fraction, time;
} last_known;
static double next_draw_time;
static bool is_running, may_start_curses, wants_mouse, has_curses, was_stopped;
static volatile sig_atomic_t is_bar_visible;

static void erase_bar(void)
{
    static const char blank[] = "\r                                                            \r";
    if (is_bar_visible && write(STDERR_FILENO, blank, sizeof blank - 1) > 0)
        is_bar_visible = false;
}

static void on_sigint(int signal)
{
    erase_bar();
    raise(signal);
}

static void swap_sigint_handler(void (*from)(int), void (*to)(int))
{
    struct sigaction old;
    if (sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler == from)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = to, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

static void start_curses(void)
{
    may_start_curses = false;
    if (tcgetpgrp(STDOUT_FILENO) != getpgrp())
        return; /* a background job would be suspended if it started curses */
    /* Remove our SIGINT handler, since terminal_open installs its own only in place of SIG_DFL. */
    swap_sigint_handler(on_sigint, SIG_DFL);
    has_curses = terminal_open(wants_mouse, &(struct error){0});
}

/* A negative fraction is unknown, and is drawn as a single moving mark. */
static void draw_bar(const char *phase, double fraction)
{
    next_draw_time = clock_seconds() + draw_interval_seconds;
    is_bar_visible = true;
    char bar[BAR_WIDTH + 1] = {0};
    int marker_position = (int)((long)(next_draw_time * 10) % BAR_WIDTH);
    for (int at = 0; at < BAR_WIDTH; at++)
        bar[at] = (fraction < 0 ? at == marker_position : at < fraction * BAR_WIDTH) ? '#' : '.';
    fprintf(stderr, "\rproftree: %-16.16s [%s] ", phase, bar);
    if (fraction < 0)
        fputs("    ", stderr);
    else
        fprintf(stderr, "%3.0f%%", fraction < 1 ? 100 * fraction : 100);
}

static bool report(void *state, const char *phase, double fraction)
{
    (void)state;
    if (!is_running)
        return true;
    /* A load alternates between reading files and building the profile, and only reading reports a
     * fraction. To avoid flicker, the last fraction is shown for 0.2 s longer. */
    double now = clock_seconds();
    if (fraction >= 0)
        last_known = (struct stage){phase, fraction, now};
    if (now < last_known.time + 0.2) {
        phase = last_known.phase;
        fraction = last_known.fraction;
    }
    if (now < next_draw_time)
        return true;
    if (may_start_curses)
        start_curses();
    if (has_curses)
        was_stopped = !terminal_progress.report(NULL, phase, fraction);
    else if (isatty(STDERR_FILENO))
        draw_bar(phase, fraction);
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
    may_start_curses =
        !options->wants_report && !has_pipe(&options->paths) && !has_pipe(&options->baseline_paths);
    wants_mouse = !options->no_mouse;
    was_stopped = false;
    is_running = may_start_curses || isatty(STDERR_FILENO);
    next_draw_time = clock_seconds() + draw_interval_seconds;
    if (is_running)
        swap_sigint_handler(SIG_DFL, on_sigint);
    return is_running ? &progress : NULL;
}

bool load_bar_stop(void)
{
    is_running = false;
    erase_bar();
    swap_sigint_handler(on_sigint, SIG_DFL);
    return !was_stopped;
}
