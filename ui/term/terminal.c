#include "ui/term/terminal.h"

#include "base/array.h"
#include "base/memory.h"
#include "ui/clock.h"
#include "ui/term/theme.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    SCREEN *screen;
    FILE *in, *out;
    /* Long work draws and reads keys through this window. Using stdscr would refresh it, and it may
     * be half drawn. */
    WINDOW *progress_line;
    double next_esc_check, next_drawing, next_idle_check; /* times of clock_seconds */
    bool stopped;                    /* the user has pressed Esc to stop the current work */
    ARRAY(struct event) typed_ahead; /* events that came during long work */
    size_t next_event_index;
    ARRAY(MEVENT) mouse_reports; /* not yet handled; the oldest is last */
} terminal;

/* Restores the terminal and raises the signal again. A shell stops a script only if the program
 * dies from the signal, and not if it exits with a status. */
static void restore_and_die(int signal)
{
    if (terminal.screen)
        endwin(); /* NOLINT(bugprone-signal-handler): unsafe, but the terminal must be restored */
    raise(signal);
}

static void catch_fatal_signals(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT, SIGTERM, SIGQUIT, SIGABRT,
                                SIGSEGV, SIGBUS, SIGFPE,  SIGILL};
    struct sigaction handler = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction old;
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(fatal[i], &handler, NULL);
    }
}

bool terminal_open_on(const char *type, FILE *in, FILE *out, bool with_mouse, struct error *error)
{
    terminal.in = in;
    terminal.out = out;
    /* Install our signal handlers before newterm. Otherwise curses installs its own, which exit
     * with status 1. */
    catch_fatal_signals();
    terminal.screen = newterm(type, out, in);
    /* "cup" is the terminfo capability that moves the cursor. */
    if (!terminal.screen || !tigetstr("cup")) {
        terminal_close();
        type = type ? type : getenv("TERM");
        return fail(error,
                    "cannot draw on a terminal of type '%s'; try TERM=xterm-256color, or --report",
                    type ? type : "");
    }
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    idlok(stdscr, TRUE);
    curs_set(0);
    set_escdelay(25);
    theme_start();
    if (with_mouse) {
        mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
        mouseinterval(0);
    }
    return true;
}

bool terminal_open(bool with_mouse, struct error *error)
{
    if (terminal.screen)
        return true;
    FILE *tty = fopen("/dev/tty", "r+e");
    if (!tty)
        return fail(error, "there is no terminal to browse in (%s); use --report", strerror(errno));
    /* Some shells export these, and curses would then ignore every resize. */
    unsetenv("LINES");
    unsetenv("COLUMNS");
    return terminal_open_on(NULL, tty, tty, with_mouse, error);
}

void terminal_close(void)
{
    SCREEN *screen = terminal.screen;
    terminal.screen = NULL;
    if (screen) {
        endwin();
        delscreen(screen);
    }
    if (terminal.out && terminal.out != terminal.in)
        fclose(terminal.out);
    if (terminal.in)
        fclose(terminal.in);
    array_free(&terminal.typed_ahead);
    array_free(&terminal.mouse_reports);
    memset(&terminal, 0, sizeof terminal);
}

/* If mouse reports arrive together, such as a tap's press and release, curses returns one
 * KEY_MOUSE, and getmouse returns the newest report first. A report that proftree does not use
 * becomes a key event with key 0, which the browser ignores. */
static struct event mouse_event(void)
{
    MEVENT mouse;
    while (getmouse(&mouse) == OK)
        array_push(&terminal.mouse_reports, mouse);
    if (!terminal.mouse_reports.count)
        return (struct event){.kind = EVENT_KEY};
    mouse = terminal.mouse_reports.items[--terminal.mouse_reports.count];
    if (mouse.bstate & BUTTON1_RELEASED)
        return (struct event){EVENT_RELEASE, .x = mouse.x, .y = mouse.y};
    if (!(mouse.bstate & (BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return (struct event){.kind = EVENT_KEY};
    return (struct event){mouse.bstate & BUTTON1_PRESSED ? EVENT_CLICK : EVENT_WHEEL, 0, mouse.x,
                          mouse.y, (mouse.bstate & BUTTON5_PRESSED) != 0};
}

static struct event read_from(WINDOW *window, int milliseconds)
{
    if (terminal.mouse_reports.count)
        return mouse_event();
    wint_t code;
    wtimeout(window, milliseconds);
    errno = 0;
    int kind = wget_wch(window, &code);
    /* If a waiting read fails and the input is no longer a terminal, the terminal has hung up. */
    if (kind == ERR)
        return (struct event){.kind = milliseconds && errno != EINTR && !isatty(fileno(terminal.in))
                                          ? EVENT_HANGUP
                                          : EVENT_NONE};
    key_code key = kind == KEY_CODE_YES ? FUNCTION_KEY((int)code) : (int)code;
    if (key == FUNCTION_KEY(KEY_RESIZE))
        return (struct event){.kind = EVENT_RESIZE};
    if (key == FUNCTION_KEY(KEY_MOUSE))
        return mouse_event();
    if (key == '\r' || key == FUNCTION_KEY(KEY_ENTER))
        key = '\n';
    if (key == 127 || key == CONTROL('H'))
        key = FUNCTION_KEY(KEY_BACKSPACE);
    return (struct event){EVENT_KEY, .key = key};
}

static WINDOW *progress_window(void)
{
    if (!terminal.progress_line) {
        terminal.progress_line = newwin(1, 1, 0, 0);
        if (!terminal.progress_line)
            out_of_memory();
        keypad(terminal.progress_line, TRUE);
        untouchwin(terminal.progress_line);
    }
    return terminal.progress_line;
}

struct event terminal_read(int milliseconds)
{
    if (terminal_has_typed_ahead())
        return terminal.typed_ahead.items[terminal.next_event_index++];
    terminal.next_event_index = terminal.typed_ahead.count = 0;
    return read_from(stdscr, milliseconds);
}

void terminal_begin_work(void)
{
    terminal.next_esc_check = clock_seconds() + 0.1;
    terminal.stopped = false;
}

static void draw_progress(WINDOW *line, const char *phase, double fraction)
{
    terminal.next_drawing = clock_seconds() + 0.1;
    wresize(line, 1, COLS);
    mvwin(line, LINES - 1, 0);
    werase(line);
    if (fraction >= 0)
        wprintw(line, " %s %.0f%%  (Esc stops)", phase, 100 * fraction);
    else
        wprintw(line, " %s %c  (Esc stops)", phase,
                "|/-\\"[(long)(terminal.next_drawing * 10) % 4]);
    wrefresh(line);
    touchwin(stdscr);
}

/* Shows the progress, queues typed events, and returns false after Esc. It checks for Esc more
 * often than it redraws, since drawing sends bytes over a link that may be slow. */
static bool report_progress(void *state, const char *phase, double fraction)
{
    (void)state;
    if (terminal.stopped || !terminal.screen || clock_seconds() < terminal.next_esc_check)
        return !terminal.stopped;
    terminal.next_esc_check = clock_seconds() + 0.02;
    WINDOW *line = progress_window();
    if (clock_seconds() >= terminal.next_drawing)
        draw_progress(line, phase, fraction);
    for (struct event event;
         !terminal.stopped && (event = read_from(line, 0)).kind != EVENT_NONE;) {
        terminal.stopped = event.kind == EVENT_KEY && event.key == KEY_ESCAPE;
        if (!terminal.stopped)
            array_push(&terminal.typed_ahead, event);
    }
    return !terminal.stopped;
}

const struct progress terminal_progress = {.report = report_progress};

bool terminal_has_typed_ahead(void)
{
    return terminal.next_event_index < terminal.typed_ahead.count;
}

static void queue_pending_event(void)
{
    terminal.next_idle_check = clock_seconds() + 0.01;
    struct event event = read_from(progress_window(), 0);
    if (event.kind != EVENT_NONE)
        array_push(&terminal.typed_ahead, event);
}

static bool report_while_idle(void *state, const char *phase, double fraction)
{
    (void)state, (void)phase, (void)fraction;
    if (terminal.screen && !terminal_has_typed_ahead() &&
        clock_seconds() >= terminal.next_idle_check)
        queue_pending_event();
    return !terminal_has_typed_ahead();
}

bool terminal_wait_for_idle(int milliseconds)
{
    if (!terminal.screen || terminal_has_typed_ahead())
        return !terminal_has_typed_ahead();
    /* curses may hold a key already, which poll would not see. */
    queue_pending_event();
    struct pollfd input = {.fd = fileno(terminal.in), .events = POLLIN};
    return !terminal_has_typed_ahead() && poll(&input, 1, milliseconds) == 0;
}

const struct progress terminal_idle_progress = {.report = report_while_idle};

/* Sends the OSC 52 escape sequence, which carries the text in base64. */
void terminal_copy(const char *text)
{
    static const char base64_digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fputs("\033]52;c;", terminal.out);
    for (size_t at = 0, size = strlen(text); at < size; at += 3) {
        unsigned bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < size ? (unsigned char)text[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            putc(at + i <= size ? base64_digits[bits >> (18 - 6 * i) & 63] : '=', terminal.out);
    }
    putc('\a', terminal.out);
    fflush(terminal.out);
}

bool terminal_run(char *const *arguments, struct error *error)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(terminal.in), STDIN_FILENO);
    endwin();
    pid_t child;
    int spawn_error = posix_spawnp(&child, arguments[0], &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);

    /* While the program runs, proftree ignores Ctrl-C. Ctrl-Z suspends both processes, and bypasses
     * the handler of curses, which would redraw over the program. */
    struct sigaction old_sigint;
    struct sigaction old_sigtstp;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = SIG_IGN}, &old_sigint);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &old_sigtstp);
    while (!spawn_error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    sigaction(SIGINT, &old_sigint, NULL);
    sigaction(SIGTSTP, &old_sigtstp, NULL);
    refresh();
    return !spawn_error || fail(error, "cannot run %s: %s", arguments[0], strerror(spawn_error));
}
