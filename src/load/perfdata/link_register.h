/* On AArch64 and PowerPC a call leaves its return address in a register, and a procedure may or may
 * not have saved that yet. The kernel cannot tell which, but the rules for unwinding do. */
#pragma once

#include "base/array.h"
#include "load/perfdata/modules.h"

/* In both, the program's part of the chain begins at `first`. */

/* AArch64's chain skips the caller of a procedure that has no frame. `link` is the register's site.
 */
void link_register_insert(struct modules *modules, id_list *sites, size_t first, uint32_t link);

/* PowerPC's chain has the register and then the place where it is saved, of which one may be stale.
 * Where the machine is not known, the rules tell whether it is one. */
void link_register_drop_stale(struct modules *modules, id_list *sites, size_t first,
                              const char *machine);
