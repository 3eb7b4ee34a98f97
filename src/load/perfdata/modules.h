/* The modules and the code addresses (sites) that occur in the samples of all files of a run. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perf/binaries.h"
#include "load/perfdata/recording.h"
#include "symbols/binary.h"

enum module_kind {
    MODULE_OPAQUE, /* data, or nothing known */
    MODULE_FILE,   /* an executable or a shared library */
    MODULE_VDSO,
    MODULE_JIT, /* code in anonymous memory; its path is /tmp/perf-PID.map */
    MODULE_KERNEL,
    MODULE_KERNEL_MODULE, /* a .ko file */
    MODULE_KERNEL_STUB,   /* one function that the kernel made, such as a BPF program */
};

/* What a memory mapping says about the file or code that it maps. The struct has no padding, and is
 * compared as bytes. */
struct origin {
    enum module_kind kind;
    name_id path, build_id;
    name_id anchor_name;   /* a kernel symbol such as _text, whose address was `anchor` */
    uint64_t anchor, size; /* for a .ko file: its load address and size; otherwise `size` is 0 */
    uint64_t inode, generation; /* identify a file that has no build id; 0 if unknown */
};

struct module {
    struct origin origin;
    struct binary *binary; /* NULL if no matching binary was found */
    bool rebuilt;     /* a file of another build was found; `binary` may still be the right one */
    bool same_kernel; /* recorded with this machine's kernel release and architecture */
};

/* An address in a module. For a file or the vdso it is an offset, and otherwise the run-time
 * address. A caller's address points inside its call instruction. */
struct site {
    uint64_t offset;
    uint32_t module;
    bool rules_sought;               /* the unwinding rules have been looked up */
    const struct frame_rules *rules; /* NULL if there are none */
};

enum { UNKNOWN_MODULE = 0, UNKNOWN_SITE = 0 };

struct modules {
    struct binaries binaries;
    ARRAY(struct module) all;
    ARRAY(struct site) sites;
    struct index index, site_index;
};

struct modules modules_open(struct load *load);
void modules_close(struct modules *modules);

/* Returns the number of a mapping's module. For a new module, it also searches for the binary. */
uint32_t modules_find(struct modules *modules, const struct recording *recording,
                      struct origin origin);

static inline uint32_t modules_site(struct modules *modules, uint32_t module, uint64_t offset)
{
    struct site site = {offset, .module = module};
    return index_intern(&modules->site_index, &modules->sites, &site, rules_sought);
}

static inline const struct module *modules_site_module(const struct modules *modules, uint32_t site)
{
    return &modules->all.items[modules->sites.items[site].module];
}

static inline bool modules_is_code(const struct modules *modules, uint32_t site)
{
    return modules_site_module(modules, site)->origin.kind != MODULE_OPAQUE;
}

/* Returns the unwinding rules at a site, or NULL. */
static inline const struct frame_rules *modules_rules(struct modules *modules, uint32_t number)
{
    struct site *site = &modules->sites.items[number];
    struct binary *binary = modules_site_module(modules, number)->binary;
    if (binary && !site->rules_sought)
        site->rules = binary_rules_at(binary, binary_offset_to_address(binary, site->offset));
    site->rules_sought = true;
    return site->rules;
}
