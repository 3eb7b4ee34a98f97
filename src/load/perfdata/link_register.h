/* On AArch64 and PowerPC a call leaves its return address in a register, and a procedure may or may
 * not have saved that yet. The kernel cannot tell which, but the rules for unwinding do. */
#pragma once

#include "base/array.h"
#include "load/perfdata/modules.h"

/* In both functions, the user-space part of the chain begins at `first`. */

/* AArch64's chain skips the caller of a procedure that has no frame. `link` is the register's site.
 */
void link_register_insert(struct modules *modules, id_list *sites, size_t first, uint32_t link);

/* On PowerPC the chain has both the link register and its saved copy, and one of them may be stale.
 * If the machine is unknown, the unwinding rules show whether it is a PowerPC. */
void link_register_drop_stale(struct modules *modules, id_list *sites, size_t first,
                              const char *machine);
