/* The names of code that lies in no binary: the kernel's, and what a JIT compiler made. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perfdata/modules.h"
#include "symbols/symbols.h"

/*  Each listing is read when it is first needed. */
struct listings {
    const struct modules *modules;
    const struct symbols *given_kernel; /* or NULL */

    ARRAY(struct symbols) all;             /* of JIT compilers */
    ARRAY(const struct symbols *) kernels; /* which the load's cache owns */
    struct map by_build_id, by_path;
    bool lacks_kernel;
};

/* `given` is that of --symbols, which may be empty or not the kernel's. */
struct listings listings_open(const struct modules *modules, struct symbols *given);

/* NULL if it has none. */
const char *listings_name(struct listings *listings, const struct module *module, uint64_t address);
void listings_close(struct listings *listings);
