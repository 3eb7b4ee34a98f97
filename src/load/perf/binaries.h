/* The binaries that a recording names, each opened once. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/loader.h"
#include "symbols/binary.h"

/* Set `load` and leave the rest zero. */
struct binaries {
    struct load *load;
    ARRAY(struct binary *) all; /* NULL for one that could not be opened */
    struct map by_path;         /* from an interned path to an index in `all` */
};

/* Returns the recorded path, under --root if that was given. The caller frees it. */
char *binaries_locate(const struct binaries *binaries, const char *recorded);

/* Returns the binary at `path`, or NULL if it cannot be opened. A NULL path means this process's
 * vdso. `debug_path` is as for binary_open. */
struct binary *binaries_open(struct binaries *binaries, const char *path, const char *debug_path);
/* Warns of debugging data that was needed but could not be read. */
void binaries_warn(const struct binaries *binaries);
/* The binaries themselves stay open, since the load's symbol cache owns them. */
void binaries_close(struct binaries *binaries);

/* Converts a binary's source position to the profile's names. */
struct place binaries_place(const struct load *load, struct source_place place);
