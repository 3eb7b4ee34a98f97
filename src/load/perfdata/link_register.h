/* On AArch64 and PowerPC, a call leaves its return address in the link register, and the callee may
 * not have saved it on the stack yet. The kernel cannot know whether it has, so its call chains may
 * be wrong. These functions correct them with the binary's unwinding rules. */
#pragma once

#include "base/array.h"
#include "load/perfdata/modules.h"

/* In both functions, `sites` is the chain, innermost first, and its user-space part begins at the
 * index `first`. */

/* On AArch64 the kernel follows frame pointers, so it misses the caller of a procedure that has not
 * set up a stack frame. Inserts that caller if it is missing. `link` is the site that the link
 * register points to. */
void link_register_insert(struct modules *modules, id_list *sites, size_t first, uint32_t link);

/* On PowerPC the chain has both the link register and its saved copy. Removes the one that is
 * stale, if any. If `architecture` is NULL, the unwinding rules show whether the code is
 * PowerPC's. */
void link_register_drop_stale(struct modules *modules, id_list *sites, size_t first,
                              const char *architecture);
