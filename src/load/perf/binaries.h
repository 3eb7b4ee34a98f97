/* The binaries that a recording names, each opened once. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/loader.h"
#include "symbols/binary.h"

/* Set `load` and leave the rest zero. */
struct binaries {
    struct load *load;
    ARRAY(struct binary *) all;
    struct map by_path;
};

/* Where a recorded path is now: under --root, if that is given. For the caller to free. */
char *binaries_locate(const struct binaries *binaries, const char *recorded);

/* As binary_open. A NULL path is this process's vdso. */
struct binary *binaries_open(struct binaries *binaries, const char *path, const char *debug_path);
/* Of the debugging data that was needed and could not be read. */
void binaries_warn(const struct binaries *binaries);
void binaries_close(struct binaries *binaries);

/* The place of a binary's frame, in the names of the profile. */
struct place binaries_place(const struct load *load, struct source_place place);
