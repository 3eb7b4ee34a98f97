/* Lets the user choose one of the profiles in a folder, or two to compare. */
#pragma once

#include "load/catalog.h"
#include "ui/term/scroll.h"
#include "ui/term/terminal.h"

/* Positions are in the catalog, which must not be empty; -1 is none. */
struct picker {
    const char *folder;
    const catalog *entries;
    int cursor;
    int baseline, run; /* the marks; once it is done, the choice */
    bool is_done;      /* without a run, the user has left */
    struct scroll scroll;
    struct error failure; /* of the last choice, shown until the next key */
};

struct picker picker_start(const char *folder, const catalog *entries);
void picker_handle(struct picker *picker, struct event event);
void picker_draw(struct picker *picker);

/* Until it is done. The terminal must be open. */
void picker_run(struct picker *picker);
