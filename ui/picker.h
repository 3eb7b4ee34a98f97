/* Lets the user choose one of the profiles in a folder, or two to compare. */
#pragma once

#include "load/catalog.h"
#include "ui/term/scroll.h"
#include "ui/term/terminal.h"

/* `cursor`, `baseline` and `run` are indexes into `entries`, which must not be empty. -1 is
 * none. */
struct picker {
    const char *folder;
    const catalog *entries;
    int cursor;
    int baseline, run; /* the marked entries, and in the end the chosen ones */
    bool is_done;      /* if this is set and `run` is -1, the user has quit */
    struct scroll scroll;
    struct error failure; /* why the last choice failed; shown until the next key */
};

struct picker picker_start(const char *folder, const catalog *entries);
void picker_handle(struct picker *picker, struct event event);
void picker_draw(struct picker *picker);

/* Runs until the user has chosen or quit. The terminal must be open. */
void picker_run(struct picker *picker);
