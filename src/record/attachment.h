/* Records processes that are already running, while the caller does something else. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct attachment_settings {
    const id_list *processes;
    const char *folder; /* NULL keeps the log in memory */
    uint32_t rate;      /* samples per second, or 0 for the default */
    double seconds;     /* how long to record; 0 means until the processes end */
};

struct attachment;

/* Records for a moment so that the log has something to show, and then returns while a thread keeps
 * recording. Returns NULL on failure. */
struct attachment *attachment_open(struct attachment_settings settings, struct error *error);
/* The path from which the log can be loaded. It is valid until the attachment is freed. */
const char *attachment_path(const struct attachment *attachment);

/* Ends the log. Without `at_once`, it first waits until `seconds` have passed or the processes have
 * ended. Fails if the log could not be written. */
bool attachment_end(struct attachment *attachment, bool at_once, struct error *error);
void attachment_free(struct attachment *attachment);
