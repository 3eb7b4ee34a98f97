/* Taking the terminal, reading from it, and always giving it back. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "ui/term/keys.h"

struct event {
    enum {
        EVENT_KEY,
        EVENT_CLICK,
        EVENT_WHEEL,
        EVENT_RELEASE,
        EVENT_RESIZE,
        EVENT_NONE,
        EVENT_HANGUP
    } kind;
    key_code key;
    int x, y;
    bool down; /* the wheel's direction */
};

/* On /dev/tty, so that a profile can come on standard input. Harmless if it is open. */
bool terminal_open(bool with_mouse, struct error *error);
/* On any files, which it takes over. `type` of NULL is $TERM. */
bool terminal_open_on(const char *type, FILE *in, FILE *out, bool with_mouse, struct error *error);
/* Harmless if it is not open. */
void terminal_close(void);

/* EVENT_NONE if none comes within so many milliseconds. -1 waits for ever. */
struct event terminal_read(int patience);

/* Shows work that has run for a tenth of a second since terminal_begin_work, and stops it on Esc.
 */
extern const struct progress terminal_progress;
void terminal_begin_work(void);
/* For work that nobody waits for: it shows nothing, and stops at any event, which stays queued. */
extern const struct progress terminal_idle_progress;
bool terminal_has_typed_ahead(void);
/* Waits that long, or until the next event, which stays queued. */
bool terminal_stays_quiet(int milliseconds);

/* Asks the terminal to put text on the clipboard. Nothing tells whether it did. */
void terminal_copy(const char *text);

/* Lends the terminal to a program, found on the PATH, until that ends. */
bool terminal_run(char *const *arguments, struct error *error);
