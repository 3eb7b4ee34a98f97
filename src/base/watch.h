/* Notices that a file which is read in place has been written to, as when its job is run again.
 * Its map would then give other bytes, or end in SIGBUS. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct file_state {
    uint64_t inode, size;
    int64_t seconds, nanoseconds; /* of the last write */
};

enum watch_kind {
    WATCH_MAPPED,   /* its map outlasts its removal or replacement */
    WATCH_REOPENED, /* it is looked up by its path again */
};

struct watched_file {
    char *path;
    enum watch_kind kind;
    struct file_state state;
};

/* A zeroed one watches nothing. */
struct watch {
    ARRAY(struct watched_file) files;
    double next_check;
};

/* Before the file is first read. */
void watch_add(struct watch *watch, const char *path, enum watch_kind kind);
void watch_free(struct watch *watch);

/* All fail if a file has changed. The first takes a position in the order of adding. */
bool watch_check_file(const struct watch *watch, size_t position, struct error *error);
bool watch_check(const struct watch *watch, struct error *error);
/* For reads that come in bursts of thousands: looks only so often that it takes little of their
 * time, and so always after a pause. */
bool watch_check_throttled(struct watch *watch, struct error *error);
