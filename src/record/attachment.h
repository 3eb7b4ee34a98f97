/* Records processes that are already running, while the caller does something else. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct attachment_settings {
    const id_list *processes;
    const char *folder; /* NULL keeps the log in memory */
    uint32_t rate;      /* or 0 */
    double seconds;     /* after which it stops; 0 goes on until the processes end */
};

struct attachment;

/* Returns once there is something to load, and goes on in a thread of its own. NULL on failure. */
struct attachment *attachment_open(struct attachment_settings settings, struct error *error);
/* What to load. It lasts until the attachment is freed. */
const char *attachment_path(const struct attachment *attachment);

/* Ends the log: at once, or when its time is over. Fails if it could not be written. */
bool attachment_end(struct attachment *attachment, bool at_once, struct error *error);
void attachment_free(struct attachment *attachment);
