/* Notices when a file that is still being read is overwritten, as when its job runs again. A
 * mapping of it would then give other bytes, or raise SIGBUS. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct file_state {
    uint64_t inode, size;
    int64_t seconds, nanoseconds; /* of the last write */
};

enum watch_kind {
    WATCH_MAPPED,   /* the mapping stays valid if the file is removed or replaced */
    WATCH_REOPENED, /* the file is opened again by its path, so replacing it is a change too */
};

struct watched_file {
    char *path;
    enum watch_kind kind;
    struct file_state state;
};

/* A zeroed watch has no files. */
struct watch {
    ARRAY(struct watched_file) files;
    double next_check; /* for watch_check_throttled, in seconds of CLOCK_MONOTONIC */
};

/* Call this before the file is first read. */
void watch_add(struct watch *watch, const char *path, enum watch_kind kind);
void watch_free(struct watch *watch);

/* These fail if one file, or any file, has changed. `position` is from 0, in watch_add's order. */
bool watch_check_file(const struct watch *watch, size_t position, struct error *error);
bool watch_check(const struct watch *watch, struct error *error);
/* Like watch_check, but skips some checks so that checking takes at most a tenth of the time. Use
 * it before a read that is repeated thousands of times. */
bool watch_check_throttled(struct watch *watch, struct error *error);
