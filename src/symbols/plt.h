/* The stubs through which a binary calls into libraries. No symbol table lists them. */
#pragma once

#include "symbols/entries.h"
#include "symbols/executable.h"

/* Adds each as `name@plt`. One that only picks a variant for the processor has no name before
 * the @, as in perf. */
void plt_add_entries(const struct executable *executable, entry_list *entries,
                     struct symbols *symbols);
