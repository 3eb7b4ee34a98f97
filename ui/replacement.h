/* Writes a file under a temporary name and then renames it, so that a failure leaves the old file
 * untouched. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct replacement {
    FILE *out;
    char *path, *temporary_path;
    void (*old_sigxfsz_handler)(int); /* SIGXFSZ is ignored while the file is written */
};

/* Both functions leave the cause of a failure in errno. Call replacement_finish only if
 * replacement_start succeeded. */
bool replacement_start(struct replacement *file, const char *path);
/* Renames the file into place if `is_complete` and no write has failed. Otherwise deletes the
 * temporary file. Returns whether the file is in place. */
bool replacement_finish(struct replacement *file, bool is_complete);
