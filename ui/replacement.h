/* A file that is written beside its place and then renamed, so that it is either whole or leaves
 * what was there untouched. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct replacement {
    FILE *out;
    char *path, *temporary_path;
    void (*on_size_limit)(int); /* the signal's earlier handler */
};

/* Both leave the cause of a failure in errno. Finish only one that has started. */
bool replacement_start(struct replacement *file, const char *path);
/* Puts it in its place if `is_whole` and nothing has failed, and otherwise deletes it. */
bool replacement_finish(struct replacement *file, bool is_whole);
