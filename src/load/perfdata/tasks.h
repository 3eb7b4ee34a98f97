/* The processes and threads of one recording, as they are at the record being read. */
#pragma once

#include "base/array.h"
#include "base/index.h"
#include "load/perfdata/modules.h"
#include "symbols/address_space.h"

/* A mapping's origin and its module. Most mappings get no samples, so the module is NO_ID until the
 * first sample needs it. */
struct bound_origin {
    struct origin origin;
    uint32_t module;
};

/* Set the first two fields and leave the rest zero. */
struct tasks {
    const struct recording *recording;
    struct modules *modules;

    ARRAY(struct bound_origin) origins;
    struct index origin_index;
    ARRAY(mapping_list) spaces; /* the address spaces of the processes */
    struct map space_by_process, command_by_thread;
    mapping_list kernel;   /* the kernel's address space */
    bool kernel_is_mapped; /* `kernel` has the kernel itself, not only its modules */
};

/* Applies an mmap, ksymbol, comm or fork record, and ignores any other. */
void tasks_apply(struct tasks *tasks, struct record *record);
void tasks_free(struct tasks *tasks);

/* Returns the thread's name. A nameless thread is ":TID", or "swapper" for id 0, as in perf. */
name_id tasks_command(struct tasks *tasks, uint32_t thread);

/* Returns a process's address space. It is valid until the next call of this function or of
 * tasks_apply. */
const mapping_list *tasks_space(struct tasks *tasks, uint32_t process);

/* Both return the site of an address, or UNKNOWN_SITE if nothing is mapped there. If the kernel
 * itself has no mapping, tasks_kernel_site takes any unmapped address to be the kernel's. */
uint32_t tasks_site(struct tasks *tasks, const mapping_list *space, uint64_t address);
uint32_t tasks_kernel_site(struct tasks *tasks, uint64_t address);
