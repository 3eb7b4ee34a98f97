/* Names code for which there is no binary: kernel code from kallsyms, and JIT-compiled code from
 * /tmp/perf-PID.map. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perfdata/modules.h"
#include "symbols/symbols.h"

/* Each listing is read when it is first needed. */
struct listings {
    const struct modules *modules;
    const struct symbols *given_kernel; /* the listing of --symbols if it is a kernel's, or NULL */

    ARRAY(struct symbols) jit_maps;        /* the symbols of each perf-PID.map */
    ARRAY(const struct symbols *) kernels; /* owned by the load's symbol cache */
    struct map by_build_id, by_path;       /* indices into `kernels` and into `jit_maps` */
    bool lacks_kernel;                     /* a kernel's symbols were needed, but not found */
};

/* `given` is the symbol table that was read from the file of --symbols, and is empty without that
 * option. It is used here only if it lists a kernel's symbols, as /proc/kallsyms does. */
struct listings listings_open(const struct modules *modules, struct symbols *given);

/* Returns the name of the function at the address, or NULL if it is unknown. */
const char *listings_name(struct listings *listings, const struct module *module, uint64_t address);
void listings_close(struct listings *listings);
