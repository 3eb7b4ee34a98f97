/* Opens the terminal, reads events from it, and restores it however the program ends. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "ui/term/keys.h"

struct event {
    enum {
        EVENT_KEY,
        EVENT_CLICK, /* the left button went down */
        EVENT_WHEEL,
        EVENT_RELEASE, /* the left button came up */
        EVENT_RESIZE,
        EVENT_NONE,
        EVENT_HANGUP /* the terminal is gone */
    } kind;
    key_code key;
    int x, y;  /* the mouse's screen column and line */
    bool down; /* the wheel was turned downwards */
};

/* Opens /dev/tty, so that a profile can come on standard input. Does nothing if it is open. */
bool terminal_open(bool with_mouse, struct error *error);
/* Opens the terminal on these files, and takes ownership of them. A NULL `type` means $TERM. */
bool terminal_open_on(const char *type, FILE *in, FILE *out, bool with_mouse, struct error *error);
/* Does nothing if the terminal is not open. */
void terminal_close(void);

/* Returns the next event, or EVENT_NONE if none comes within this time. -1 waits for ever. */
struct event terminal_read(int milliseconds);

/* Shows progress once a tenth of a second has passed since terminal_begin_work, and stops the work
 * on Esc. */
extern const struct progress terminal_progress;
/* Restarts that tenth of a second, and forgets an earlier Esc. Call this before long work. */
void terminal_begin_work(void);
/* For background work: it shows nothing, and stops at any event, which stays queued. */
extern const struct progress terminal_idle_progress;
/* Whether events that came during work are queued. This does not read the terminal. */
bool terminal_has_typed_ahead(void);
/* Waits this long, and returns false if an event comes first. The event stays queued. */
bool terminal_wait_for_idle(int milliseconds);

/* Asks the terminal to put text on the clipboard. The terminal does not confirm that. */
void terminal_copy(const char *text);

/* Suspends curses, runs a program from the PATH on the terminal, and waits for it to end. */
bool terminal_run(char *const *arguments, struct error *error);
