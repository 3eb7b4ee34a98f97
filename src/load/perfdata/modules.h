/* The code that samples fell into, over all files of a run: modules, and sites in them. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perf/binaries.h"
#include "load/perfdata/recording.h"
#include "symbols/binary.h"

enum module_kind {
    MODULE_OPAQUE, /* data, or nothing known */
    MODULE_FILE,
    MODULE_VDSO,
    MODULE_JIT,
    MODULE_KERNEL,
    MODULE_KERNEL_PART, /* a .ko file */
    MODULE_KERNEL_STUB, /* one function that the kernel made, such as a BPF program */
};

/* What a mapping says about its contents. It has no padding, and is compared as bytes. */
struct origin {
    enum module_kind kind;
    name_id path, build_id;
    name_id anchor_name;   /* the kernel's symbol that was at `anchor` */
    uint64_t anchor, size; /* where the kernel or a part of it was loaded */
    uint64_t inode, generation;
};

struct module {
    struct origin origin;
    struct binary *binary; /* NULL if none is at hand */
    bool rebuilt;          /* a binary exists, but it is not the recorded one */
    bool same_kernel;      /* it was recorded under this machine's release */
};

/* An address of a module: an offset in a file or the vdso, otherwise as it was at run time.
 * For a caller it lies inside the call instruction. */
struct site {
    uint64_t offset;
    uint32_t module;
    bool rules_sought;
    const struct frame_rules *rules;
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

/* The module of a mapping. The first time, its binary is looked for. */
uint32_t modules_find(struct modules *modules, const struct recording *recording,
                      struct origin origin);

static inline uint32_t modules_site(struct modules *modules, uint32_t module, uint64_t offset)
{
    struct site site = {offset, .module = module};
    return index_intern(&modules->site_index, &modules->sites, &site, rules_sought);
}

static inline const struct module *modules_owner(const struct modules *modules, uint32_t site)
{
    return &modules->all.items[modules->sites.items[site].module];
}

static inline bool modules_is_code(const struct modules *modules, uint32_t site)
{
    return modules_owner(modules, site)->origin.kind != MODULE_OPAQUE;
}

/* How to find the caller from a site, or NULL. */
static inline const struct frame_rules *modules_rules(struct modules *modules, uint32_t number)
{
    struct site *site = &modules->sites.items[number];
    struct binary *binary = modules_owner(modules, number)->binary;
    if (binary && !site->rules_sought)
        site->rules = binary_rules_at(binary, binary_address(binary, site->offset));
    site->rules_sought = true;
    return site->rules;
}
