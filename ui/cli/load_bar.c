#include "ui/cli/load_bar.h"

#include "ui/clock.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

static double next_report;
static bool running;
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

static bool report(void *state, const char *phase, double fraction)
{
    (void)state;
    if (!running || clock_seconds() < next_report)
        return true;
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
    return true;
}

static void pass_interrupts(void (*from)(int), void (*to)(int))
{
    struct sigaction old;
    if (sigaction(SIGINT, NULL, &old) == 0 && old.sa_handler == from)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = to, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

const struct progress *load_bar_start(void)
{
    static const struct progress progress = {report, NULL};
    running = isatty(STDERR_FILENO);
    next_report = clock_seconds() + 0.1;
    if (running)
        pass_interrupts(SIG_DFL, interrupt);
    return running ? &progress : NULL;
}

void load_bar_stop(void)
{
    running = false;
    wipe();
    /* The terminal sets its own handler only where there is none. */
    pass_interrupts(interrupt, SIG_DFL);
}
